import { append, uniqueBy, type Cluster, type Log, type Problem, type Signature } from '../contract/index.ts';
import { type ApiError } from '../kube/api-errors/index.ts';
import { errorsLoggedIn } from './api-errors.ts';
import { fromMatch, type Complaint } from './complaint.ts';
import { controllerOf, isCustom, type Controller } from './controllers/index.ts';
import { holdsOn } from './finalizers.ts';
import { isCurrent, logsUnder, matchesIn } from './logs.ts';

export const reconcileFailed: Signature = {
  id: 'complaints/reconcile-failed',
  literals: ['Reconciler error'],
  pattern: /\bname"?[:=] ?"(?<name>[^"]{1,253})"/,
};

interface ControllerLog {
  /** By each word that could be an object's name. */
  readonly byWord: Map<string, Complaint[]>;
  /** Errors about whole kinds, which name no object. */
  readonly aboutKinds: Complaint[];
}

const controllerLogs = new WeakMap<Log, ControllerLog>();

function readControllerLog(log: Log): ControllerLog {
  const cached = controllerLogs.get(log);
  if (cached) return cached;
  const matches = [...errorsLoggedIn(log).map(({ match }) => match), ...matchesIn([log], reconcileFailed)];
  const lines = uniqueBy(
    matches.filter((match) => isCurrent(match)),
    ({ last }) => last.number,
  )
    .sort((a, b) => a.linesAfter - b.linesAfter)
    .map((match) => fromMatch('controller-log', match));
  const byWord = new Map<string, Complaint[]>();
  for (const line of lines) for (const word of new Set(line.text.split(/[^\w.-]+/))) append(byWord, word, line);
  const read = { byWord, aboutKinds: lines.filter(({ errors }) => errors.some(isAboutKind)) };
  controllerLogs.set(log, read);
  return read;
}

/** A controller that cannot fill its cache reconciles nothing, whichever kind it is that it cannot list. */
export const isAboutKind = (error: ApiError): boolean =>
  error.type === 'denied'
    ? ['list', 'watch'].includes(error.access.verb)
    : ['not-served', 'conversion-failed'].includes(error.type);

function controllerBehind(cluster: Cluster, { object, state }: Problem): Controller | undefined {
  const holder =
    state === 'deletion-stuck' ? holdsOn(cluster, object).find(({ controller }) => controller.workload) : undefined;
  return holder?.controller ?? (isCustom(object) ? controllerOf(cluster, object) : undefined);
}

/** The current lines of a controller's log that name the object, or that stop the controller altogether. */
export function fromController(cluster: Cluster, problem: Problem): Complaint[] {
  const { object } = problem;
  const { workload, health } = controllerBehind(cluster, problem) ?? {};
  // The last words of a controller that is down explain the controller, and it explains the rest.
  if (!workload || health === 'failing') return [];
  return logsUnder(cluster, workload).flatMap((log) => {
    const { byWord, aboutKinds } = readControllerLog(log);
    const isNamesake = ({ text }: Complaint) => !text.includes(object.namespace ?? '');
    const named = (byWord.get(object.name) ?? []).filter((line) => !isNamesake(line));
    return [...named, ...aboutKinds.filter(({ logged }) => (logged?.count ?? 0) > 1)];
  });
}
