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
import { errorsLoggedIn, stillRepeats } from '../../src/views/api-errors.ts';
import { complaintSignatures, isAboutKind, loggedAs } from '../../src/views/complaints.ts';
import { isController } from '../../src/views/controllers/index.ts';
import { isCurrent, writerOf } from '../../src/views/logs.ts';
import { workloadOf } from '../../src/views/owners.ts';
import { isReady, podsOf } from '../../src/views/pods.ts';
import { bearingOnDeath, isRoutine } from './bearing.ts';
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

function errorsThatCountIn(cluster: Cluster, log: Log): Filter | undefined {
  const { type } = log.origin;
  const hasPods = cluster.list(Kinds.Pod).length > 0;
  if (type === 'terminal')
    // What a person was refused says nothing about the cluster, unless that is all that the paste is about.
    return hasPods
      ? undefined
      : (error) =>
          error.type === 'not-served'
            ? Boolean(error.kind)
            : error.type === 'denied' && cluster.kinds().every(({ group }) => /^(rbac\.|$)/.test(group));
  if (type !== 'container' && type !== 'unknown') return undefined;

  const writer = writerOf(log);
  const pods = writer ? podsOf(cluster, writer) : [];
  if (writer && pods.length > 0) {
    const isAtWork =
      pods.every(isReady) && !pods.some((pod) => pod.at('metadata.creationTimestamp').isYoungerThan(GRACE));
    return (error, match) =>
      error.type === 'not-served' &&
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
