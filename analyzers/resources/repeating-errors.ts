import {
  because,
  defineAnalyzer,
  focusOn,
  isKind,
  nameOf,
  problem,
  symptom,
  type Cluster,
  type Finding,
  type Log,
  type LogMatch,
} from '../../src/contract/index.ts';
import type { ApiError } from '../../src/kube/api-errors/index.ts';
import { MINUTE } from '../../src/kube/durations.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { userNamedBy } from '../../src/kube/rbac.ts';
import { errorsLoggedIn, hasLasted, isRoutine, stillRepeats } from '../../src/views/api-errors.ts';
import { complaintSignatures, isAboutKind, loggedAs } from '../../src/views/complaints.ts';
import { isController, isCustom } from '../../src/views/controllers/index.ts';
import { isAboutErrors } from '../../src/views/hand-picked.ts';
import { isCurrent, writerOf } from '../../src/views/logs.ts';
import { workloadOf } from '../../src/views/owners.ts';
import { isReady, podsOf } from '../../src/views/pods.ts';
import { bindingsOf, type Binding } from '../../src/views/rbac.ts';
import { bearingOnDeath } from './bearing.ts';
import { targetOf } from './targets.ts';

const GRACE = 10 * MINUTE;
const BLOCKS = /[Ff]ailed to (watch|list)|Reconciler error|should be installed before/;
const FATAL = /^F\d{4} |\b(fatal|panic)\b/i;

export const repeatingErrors = defineAnalyzer({
  id: 'resources/repeating-errors',
  summary: 'A log is all there is of its writer, and an API error still repeats at its end.',
  description:
    'Takes such an error for state, as it does a fatal last line, and follows it. Also raises a ready controller that keeps failing on a kind that is not served. Quiet when the error stopped, when the log ended long before the capture, and when the pod itself was collected.',
  signatures: complaintSignatures,

  *run(cluster) {
    for (const log of cluster.logs) {
      const isWanted = errorsThatCountIn(cluster, log);
      if (isWanted) yield* firstAlarmOf(cluster, log, isWanted);
    }
  },
});

type Filter = (error: ApiError, match: LogMatch) => boolean;

/** What a person was refused says nothing about the cluster, unless that is what the paste is about. */
function isWhatWasAsked(cluster: Cluster, error: ApiError): boolean {
  if (error.type === 'not-served') return Boolean(error.kind) && cluster.list(Kinds.Pod).length === 0;
  if (error.type !== 'denied') return false;
  const showsOnlyRbac =
    cluster.list(Kinds.Pod).length === 0 && cluster.kinds().every(({ group }) => /^(rbac\.|$)/.test(group));
  const isBound = ({ subjects, namespace }: Binding) =>
    subjects.some((one) => userNamedBy(one, namespace) === error.user);
  return showsOnlyRbac || (isAboutErrors(cluster) && bindingsOf(cluster).some(isBound));
}

/** Other errors concern one resource, whose own status tells of them wherever it was collected. */
const holdsUpController = (cluster: Cluster, { type }: ApiError) =>
  type === 'not-served' ||
  (['not-found', 'webhook-failed', 'conversion-failed'].includes(type) &&
    isAboutErrors(cluster) &&
    !cluster.kinds().some(isCustom));

function errorsThatCountIn(cluster: Cluster, log: Log): Filter | undefined {
  const { type } = log.origin;
  const hasPods = cluster.list(Kinds.Pod).length > 0;
  if (type === 'terminal') return (error) => isWhatWasAsked(cluster, error);
  if (type !== 'container' && type !== 'unknown') return undefined;

  const writer = writerOf(log);
  const pods = writer ? podsOf(cluster, writer) : [];
  if (writer && pods.length > 0) {
    const isAtWork =
      pods.every(isReady) && !pods.some((pod) => pod.at('metadata.creationTimestamp').isYoungerThan(GRACE));
    return (error, match) =>
      holdsUpController(cluster, error) &&
      isAtWork &&
      match.count >= 3 &&
      stillRepeats(match) &&
      BLOCKS.test(match.last.text) &&
      isController(cluster, workloadOf(cluster, writer));
  }
  // Beside collected pods, a log without one is of a pod that is gone, or was tied to none.
  if (
    hasPods &&
    (!writer || cluster.lookup(writer).status === 'absent' || cluster.list(Kinds.Pod, writer.namespace).length > 0)
  )
    return undefined;
  return (error, match) => {
    if (isRoutine(match.last.text, error)) return false;
    // Beside other pods, a short burst of denials from one that was not shown may be any running pod's history.
    const isFatal = log.origin.previous === true || FATAL.test(match.last.text);
    if (hasPods && error.type === 'denied' && !isFatal && !hasLasted(match)) return false;
    const isEnd = log.origin.previous === true || isCurrent(match);
    return (
      stillRepeats(match) ||
      (isEnd &&
        bearingOnDeath(error, loggedAs(match)) === 'proven' &&
        (isAboutKind(error) || match.linesAfter <= 1 || FATAL.test(match.last.text)))
    );
  };
}

function* firstAlarmOf(cluster: Cluster, log: Log, isWanted: Filter): Iterable<Finding> {
  const writer = writerOf(log);
  const alarms = errorsLoggedIn(log).flatMap(({ match, errors }) =>
    errors.flatMap((error) => {
      const complaint = { text: match.last.text, cite: (focus?: string) => match.cite(focus), logged: loggedAs(match) };
      const target = isWanted(error, match) ? targetOf(error, { cluster, about: writer, complaint }) : undefined;
      return target && !target.refutedBy ? [{ match, error, target }] : [];
    }),
  );
  const [first] = alarms;
  if (!first) return;
  for (const { match, error, target } of first.error.type === 'not-served'
    ? alarms.filter((one) => one.error.type === 'not-served')
    : [first]) {
    const claim = { statement: target.statement, evidence: [focusOn(match, error.text)] };
    const complaint = { severity: 'major', since: match.first } as const;
    if (!writer) {
      yield symptom(target.problem, {
        ...claim,
        ...complaint,
        statement: '',
        title: log.origin.type === 'terminal' ? 'A command is refused' : 'A log ends in errors',
      });
      continue;
    }
    const owner = isKind(writer, Kinds.Pod) ? workloadOf(cluster, writer) : writer;
    const stuck = problem(writer, 'failing', 'log');
    const whole = problem(owner, 'failing', 'log');
    yield symptom(whole, {
      ...claim,
      ...complaint,
      statement: 'keeps logging an error',
      title: `${nameOf(owner)} cannot do its work`,
    });
    yield because(whole, stuck, { ...claim, statement: '' });
    yield because(stuck, target.problem, { ...claim, confidence: target.isGuess ? 'likely' : 'proven' });
  }
}
