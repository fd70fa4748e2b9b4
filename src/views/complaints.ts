import {
  isKind,
  isSame,
  objectKey,
  problemKey,
  uniqueBy,
  type Cluster,
  type Field,
  type KubeObject,
  type Log,
  type LogLine,
  type ObjectRef,
  type Problem,
  type Signature,
} from '../contract/index.ts';
import { type ApiError } from '../kube/api-errors/index.ts';
import { HOUR } from '../kube/durations.ts';
import { Kinds } from '../kube/kinds.ts';
import { isBadCondition } from '../kube/polarity.ts';
import { errorsLoggedIn } from './api-errors.ts';
import { complaint, fromMatch, type Complaint } from './complaint.ts';
import { currentConditionsOf } from './conditions.ts';
import { fromController, reconcileFailed } from './controller-complaints.ts';
import { controllerSignatures } from './controllers/index.ts';
import { isAtEnd, isCurrent, isRecent } from './logs.ts';
import { isWorkload, workloadOf } from './owners.ts';
import { troublesOf } from './pod-troubles.ts';
import { containersOf } from './pods.ts';
import { accountUsedBy, principalOf } from './rbac.ts';
import { view } from './view.ts';

export { loggedAs, type Complaint, type Logged } from './complaint.ts';
export { isAboutKind } from './controller-complaints.ts';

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
  const own = object ? (isPod ? fromContainers(object, container) : ownComplaintsOf(object)) : [];
  const isWriter = (isPod || isWorkload(problem.object)) && problem.state !== 'deletion-stuck';
  const logged = isWriter ? fromOwnLogs(cluster, problem) : fromController(cluster, problem);
  return uniqueBy([...own, ...events, ...logged], ({ text }) => text).filter(({ text }) => text !== '');
}

const fromField = (source: Complaint['source'], field: Field) => complaint(source, field.string() ?? '', field);

/** What the status of anything but a pod says is wrong. */
export function ownComplaintsOf(object: KubeObject): Complaint[] {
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

function fromTail(log: Log, line: LogLine): Complaint {
  const linesAfter = (log.tail.at(-1)?.number ?? line.number) - line.number;
  return { ...complaint('log', line.text, line), logged: { log, line, linesAfter, count: 1 } };
}

const LAST_WORDS = 5;

const troubledWorkloads = view((cluster) => {
  const troubled = cluster.list(Kinds.Pod).filter((pod) => troublesOf(pod).length > 0);
  return new Set(troubled.map((pod) => objectKey(workloadOf(cluster, pod))));
});

const looseLogs = view((cluster) => cluster.logs.filter(({ origin }) => origin.type === 'unknown'));

/** A pod's own logs, or else its workload's, or else a loose file that can only be its. */
function logsBearingOn(cluster: Cluster, writer: ObjectRef): readonly Log[] {
  const own = [writer, workloadOf(cluster, writer)]
    .map((owner) => cluster.logsOf(owner).filter(({ origin }) => origin.type === 'container'))
    .find((logs) => logs.length > 0);
  if (own || !isKind(writer, Kinds.Pod) || !cluster.get(writer) || looseLogs(cluster).length === 0) return own ?? [];
  if (troubledWorkloads(cluster).size === 1) return looseLogs(cluster);
  const account = accountUsedBy(cluster, writer);
  const isOwnDenial = (error: ApiError) =>
    error.type === 'denied' && account && isSame(principalOf(error.user), account);
  return looseLogs(cluster).filter((log) => errorsLoggedIn(log).some(({ errors }) => errors.some(isOwnDenial)));
}

/** The end of the run that crashed, or what a running container still repeats. */
function fromOwnLogs(cluster: Cluster, { object, state, detail }: Problem): Complaint[] {
  const hasEnded = state === 'crashing' || state === 'terminated';
  const logs = logsBearingOn(cluster, object)
    .filter(({ origin }) => !origin.rotated && (hasEnded || !origin.previous))
    .filter(({ origin }) => !detail || (origin.container ?? detail) === detail)
    .sort((a, b) => Number(a.origin.previous ?? false) - Number(b.origin.previous ?? false));
  return logs.flatMap((log) =>
    [
      ...errorsLoggedIn(log)
        .filter(({ match }) => (hasEnded ? isAtEnd(match) : isCurrent(match)))
        .map(({ match }) => fromMatch('log', match)),
      ...log.tail
        .slice(-LAST_WORDS)
        .filter((line) => hasEnded || (line.age() ?? 0) <= HOUR)
        .map((line) => fromTail(log, line)),
    ].sort((a, b) => (a.logged?.linesAfter ?? 0) - (b.logged?.linesAfter ?? 0)),
  );
}
