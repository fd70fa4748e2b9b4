// What was said by or about an object that bears on one of its problems now.
import {
  isKind,
  problem,
  uniqueBy,
  type Cluster,
  type KubeObject,
  type ObjectRef,
  type Problem,
  type State,
} from '../contract/index.ts';
import { healthOf, overrideFor } from '../health/index.ts';
import { isBadCondition } from '../health/polarity.ts';
import { statusPartsOf } from '../health/status-parts.ts';
import { Kinds } from '../kube/kinds.ts';
import { isCustom } from '../relations/controllers/index.ts';
import { isRecent } from '../views/logs.ts';
import { isWorkload } from '../views/owners.ts';
import { troublesOf } from '../views/pod-troubles.ts';
import { containersOf, podsOf } from '../views/pods.ts';
import { perProblem } from '../views/view.ts';
import { hasEnded, isInitializing, logsOfProblem, wasOomKilled } from './container-logs.ts';
import { fromController } from './controller-lines.ts';
import { hasErrorWords, lastClauseOf, statesCause, statesOwnCause } from './errors/causes.ts';
import { fingerprintOf } from './errors/fingerprint.ts';
import { errorsAtExit, errorsHoldingUp, type Bearing } from './exit.ts';
import { fromEvent, fromField, Message } from './message.ts';

const HAS_RUN: readonly State[] = ['crashing', 'terminated', 'not-ready'];

/**
 * The object's own messages, its recent Warning events, and then log lines, the latest first. A pod's lines are those
 * of the troubled container; any other object's are its controller's.
 */
export const bearingsOf = perProblem((cluster, problem): readonly Bearing[] => {
  const object = cluster.get(problem.object);
  const isPod = isKind(problem.object, Kinds.Pod);
  const container = isPod && problem.state !== 'deletion-stuck' ? problem.detail : undefined;
  // A container that has run has had its volumes and its network, whatever the events once said.
  const events = HAS_RUN.includes(problem.state) ? [] : warningsAbout(cluster, problem.object, container);
  const own = object ? (isPod ? fromContainers(object, container) : statusMessagesOf(cluster, object)) : [];
  // A message may date from before the deletion.
  const certainty = problem.state === 'deletion-stuck' ? 'likely' : 'proven';
  const isWriter = (isPod || isWorkload(problem.object)) && problem.state !== 'deletion-stuck';
  const all = [
    ...[...own, ...events].map((message): Bearing => ({ message, certainty })),
    ...(isWriter ? fromOwnLogs(cluster, problem) : fromController(cluster, problem)),
  ];
  return uniqueBy(all, ({ message }) => message.text).filter(({ message }) => message.text !== '');
});

export const messagesOf = (cluster: Cluster, problem: Problem): Message[] =>
  bearingsOf(cluster, problem).map(({ message }) => message);

const warningsAbout = (cluster: Cluster, object: ObjectRef, container: string | undefined) =>
  cluster
    .eventsAbout(object)
    .filter(
      (event) => event.isWarning && isRecent(event) && (!container || (event.container ?? container) === container),
    )
    .map(fromEvent)
    .reverse();

/** What the status of anything but a pod says is wrong, the deciding message first. */
export function statusMessagesOf(cluster: Cluster, object: KubeObject): Message[] {
  const { conditions: failing = [], evidence } = healthOf(cluster, object);
  const { conditions, messages } = statusPartsOf(object);
  const { conditions: deciding, progressMessages } = overrideFor(cluster, object) ?? {};
  const others = conditions.filter((one) => isBadCondition(one) !== false && (deciding?.includes(one.type) ?? true));
  const ordered = new Set([...failing.filter((one) => one === evidence), ...failing, ...others]);
  const fields = messages.filter(({ isNested, key }) => !isNested || /error/i.test(key));
  return [
    ...[...ordered].map((condition) => new Message('condition', condition.message, condition)),
    ...[...fields.map(({ field }) => field), ...NESTED_MESSAGES.map((path) => object.at('status').at(path))].map(
      (field) => fromField('status', field),
    ),
  ].filter(({ text }) => text !== '' && !progressMessages?.test(text));
}

const NESTED_MESSAGES = [
  'error.message',
  'display.message',
  'operationState.message',
  'lastOperation.description',
  'status',
];

function fromContainers(pod: KubeObject, container: string | undefined): Message[] {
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

/** The end of the run that crashed, or what a running container still repeats. */
function fromOwnLogs(cluster: Cluster, problem: Problem): Bearing[] {
  if (wasOomKilled(cluster, problem) || (problem.state === 'cannot-start' && !isInitializing(cluster, problem)))
    return [];
  return logsOfProblem(cluster, problem).flatMap((log) => {
    const found = hasEnded(problem) ? errorsAtExit(log) : errorsHoldingUp(log);
    // A loose file is only taken for the pod's.
    return log.origin.type === 'container'
      ? found
      : found.map(({ message }): Bearing => ({ message, certainty: 'likely' }));
  });
}

/** A workload, and a pod as a whole, only pass on what a container says. */
export function speaksForItself(cluster: Cluster, { object, state, detail }: Problem): boolean {
  if (state !== 'failing') return true;
  const isRelay = isKind(object, Kinds.Pod) || isWorkload(object);
  return !detail && (!isRelay || !podsOf(cluster, object).some((pod) => troublesOf(pod).length > 0));
}

/**
 * The first message in which an object, or its controller, says what is wrong. Controllers often keep a condition to
 * one general clause, and put the error itself into an event or their log.
 */
export function statedCauseOf(cluster: Cluster, problem: Problem): Message | undefined {
  const [first, ...rest] = messagesOf(cluster, problem).filter(({ text }) => statesCause(text));
  const isGeneral =
    first !== undefined && !first.class && lastClauseOf(first.text) === first.text && !/["'/\d]/.test(first.text);
  const isDetailed = (one: Message) =>
    one.class !== undefined || (hasErrorWords(one.text) && lastClauseOf(one.text) !== one.text);
  return (isGeneral ? rest.find(isDetailed) : undefined) ?? first;
}

/** As `statedCauseOf`, from the status alone, and unless it only says that something else is missing or silent. */
export function ownCauseOf(cluster: Cluster, { object }: Problem): Message | undefined {
  const seen = isKind(object, Kinds.Pod) ? undefined : cluster.get(object);
  const messages = seen && healthOf(cluster, seen).status === 'failing' ? statusMessagesOf(cluster, seen) : [];
  return messages.find((message) => statesOwnCause(message.text) && message.class !== 'not-found');
}

/** Whether a resource states no cause that `other`, which reports on it, does not state too. */
export function onlyEchoes(cluster: Cluster, resource: ObjectRef, other: ObjectRef): boolean {
  const known = messagesOf(cluster, problem(other, 'failing')).map(({ text }) => fingerprintOf(text));
  const own = messagesOf(cluster, problem(resource, 'failing')).filter(({ text }) => statesCause(text));
  return isCustom(resource) && own.every(({ text }) => known.some((one) => one.includes(fingerprintOf(text))));
}
