import {
  append,
  isKind,
  problemKey,
  uniqueBy,
  type Citable,
  type Cluster,
  type Field,
  type KubeObject,
  type Log,
  type LogLine,
  type ObjectRef,
  type Problem,
  type Signature,
} from '../contract/index.ts';
import { parseApiErrors, type ApiError } from '../kube/api-errors/index.ts';
import { Kinds } from '../kube/kinds.ts';
import { isBadCondition } from '../kube/polarity.ts';
import { errorsLoggedIn } from './api-errors.ts';
import { currentConditionsOf } from './conditions.ts';
import { controllerOf, controllerSignatures } from './controllers/index.ts';
import { isAtEnd, isCurrent, isRecent, logsUnder, matchesIn } from './logs.ts';
import { containersOf } from './pods.ts';
import { view } from './view.ts';

/** A message that bears on a problem now. Cite it with `focusOn(complaint, error.text)`. */
export interface Complaint extends Citable {
  readonly source: 'condition' | 'status' | 'event' | 'termination' | 'log' | 'controller-log';
  readonly text: string;
  readonly errors: readonly ApiError[];
  /** For a line of a log: where it stands, and how often it occurs. */
  readonly logged?: { readonly log: Log; readonly linesAfter: number; readonly count: number };
}

const reconcileFailed: Signature = {
  id: 'complaints/reconcile-failed',
  literals: ['Reconciler error'],
  pattern: /\bname"?[:=] ?"(?<name>[^"]{1,253})"/,
};

export const complaintSignatures: readonly Signature[] = [reconcileFailed, ...controllerSignatures];

/** Where objects without conditions say what is wrong. */
const STATUS_MESSAGES = [
  'message',
  'reason',
  'error',
  'error.message',
  'errorMessage',
  'failureMessage',
  'failureReason',
  'lastError',
  'display.message',
  'operationState.message',
];

const known = view(() => new Map<string, readonly Complaint[]>());

/**
 * The current messages about a problem: the object's own, its recent Warning events, and then log lines, the latest
 * first. A pod's are those of the troubled container; any other object's are its controller's.
 */
export function complaintsOf(cluster: Cluster, problem: Problem): readonly Complaint[] {
  const complaints = known(cluster).get(problemKey(problem)) ?? gather(cluster, problem);
  known(cluster).set(problemKey(problem), complaints);
  return complaints;
}

function gather(cluster: Cluster, problem: Problem): Complaint[] {
  const object = cluster.get(problem.object);
  const isPod = isKind(problem.object, Kinds.Pod);
  const container = isPod && problem.state !== 'deletion-stuck' ? problem.detail : undefined;
  const events = cluster
    .eventsAbout(problem.object)
    .filter(
      (event) => event.isWarning && isRecent(event) && (!container || (event.container ?? container) === container),
    )
    .map((event) => complaint('event', event.message, event))
    .reverse();
  const own = object ? (isPod ? fromContainers(object, container) : fromStatus(object)) : [];
  const logged = isPod ? fromOwnLogs(cluster, problem) : fromController(cluster, problem);
  return uniqueBy([...own, ...events, ...logged], ({ text }) => text).filter(({ text }) => text !== '');
}

function complaint(source: Complaint['source'], text: string, evidence: Citable): Complaint {
  return { source, text, errors: parseApiErrors(text), cite: (focus) => evidence.cite(focus) };
}

const fromField = (source: Complaint['source'], field: Field) => complaint(source, field.string() ?? '', field);

function fromStatus(object: KubeObject): Complaint[] {
  return [
    ...currentConditionsOf(object)
      .filter((condition) => isBadCondition(condition) !== false)
      .map((condition) => complaint('condition', condition.message, condition)),
    ...STATUS_MESSAGES.map((path) => fromField('status', object.at(`status.${path}`))),
  ];
}

function fromContainers(pod: KubeObject, container: string | undefined): Complaint[] {
  return containersOf(pod)
    .filter(({ name }) => !container || name === container)
    .flatMap(({ status }) => [
      fromField('status', status.at('state.waiting.message')),
      fromField('termination', status.at('state.terminated.message')),
      ...(status.at('state.running').exists && status.key('ready').boolean()
        ? []
        : [fromField('termination', status.at('lastState.terminated.message'))]),
    ]);
}

function fromLine(source: Complaint['source'], log: Log, line: LogLine, count = 1): Complaint {
  const linesAfter = (log.tail.at(-1)?.number ?? line.number) - line.number;
  return { ...complaint(source, line.text, line), logged: { log, linesAfter, count } };
}

const LAST_WORDS = 5;

/** The end of the run that crashed, or what a running container still repeats. */
function fromOwnLogs(cluster: Cluster, { object, state, detail }: Problem): Complaint[] {
  const isOwn = ({ origin }: Log) =>
    origin.type === 'container' && !origin.rotated && (!detail || (origin.container ?? detail) === detail);
  const hasEnded = state === 'crashing' || state === 'terminated';
  const logs = cluster
    .logsOf(object)
    .filter((log) => isOwn(log) && (hasEnded || !log.origin.previous))
    .sort((a, b) => Number(a.origin.previous ?? false) - Number(b.origin.previous ?? false));
  return logs.flatMap((log) =>
    [
      ...errorsLoggedIn(log)
        .filter(({ match }) => (hasEnded ? isAtEnd(match) : isCurrent(match)))
        .map(({ match }) => fromLine('log', log, match.last, match.count)),
      ...log.tail.slice(-LAST_WORDS).map((line) => fromLine('log', log, line)),
    ].sort((a, b) => (a.logged?.linesAfter ?? 0) - (b.logged?.linesAfter ?? 0)),
  );
}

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
    .map(({ last, count }) => fromLine('controller-log', log, last, count));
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

const isCustom = ({ group = '' }: ObjectRef) => group.includes('.') && !/(^|\.)k8s\.io$/.test(group);

function fromController(cluster: Cluster, { object, state, detail }: Problem): Complaint[] {
  const finalizer = state === 'deletion-stuck' ? detail : undefined;
  if (!finalizer && !isCustom(object)) return [];
  const { workload } = controllerOf(cluster, object, finalizer);
  if (!workload) return [];
  return logsUnder(cluster, workload).flatMap((log) => {
    const { byWord, aboutKinds } = readControllerLog(log);
    const isNamesake = ({ text }: Complaint) => !text.includes(object.namespace ?? '');
    const named = (byWord.get(object.name) ?? []).filter((line) => !isNamesake(line));
    return [...named, ...aboutKinds.filter(({ logged }) => (logged?.count ?? 0) > 1)];
  });
}
