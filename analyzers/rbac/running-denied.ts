import {
  because,
  defineAnalyzer,
  groupBy,
  isSame,
  nameOf,
  note,
  objectKey,
  problem,
  symptom,
  type Cluster,
  type LogMatch,
  type ObjectRef,
} from '../../src/contract/index.ts';
import type { Access } from '../../src/kube/api-errors/index.ts';
import { MINUTE } from '../../src/kube/durations.ts';
import { errorsLoggedIn, hasLasted, isRoutine, stillRepeats } from '../../src/views/api-errors.ts';
import { answerTo } from '../../src/views/can-i.ts';
import { complaintSignatures } from '../../src/views/complaints.ts';
import { isController } from '../../src/views/controllers/index.ts';
import { denialsIn, describeAccess, isLifted, type Denial } from '../../src/views/denials.ts';
import { isAboutErrors } from '../../src/views/hand-picked.ts';
import { isCurrent, writerOf } from '../../src/views/logs.ts';
import { workloadOf } from '../../src/views/owners.ts';
import { isReady, podsOf } from '../../src/views/pods.ts';
import { accountUsedBy, principalOf } from '../../src/views/rbac.ts';

/** Roles and the pods that need them are often applied together, in either order. */
const GRACE = 10 * MINUTE;
const MIN_REPEATS = 3;

interface Repeated {
  readonly writer: ObjectRef;
  readonly workload: ObjectRef;
  readonly denial: Denial;
  readonly match: LogMatch;
}

export const runningDenied = defineAnalyzer({
  id: 'rbac/running-denied',
  summary: 'A controller is ready but does no work, because it is denied what it watches or reconciles.',
  description:
    'Reads the logs of ready pods for denials that still repeat at capture time. Only a controller that cannot fill its cache, take its lease or finish a reconcile is an incident, as is a lasting denial in a log that somebody picked out. Any other repeated denial is a note, and one at start-up is nothing.',
  signatures: complaintSignatures,

  *run(cluster) {
    for (const all of groupBy(repeatedDenials(cluster), ({ workload }) => objectKey(workload)).values()) {
      const blocking = all.find(
        (one) => (isBlocking(one) && isController(cluster, one.workload)) || isTheComplaint(cluster, one),
      );
      const shown = blocking ?? all[0];
      if (!shown) continue;
      const { writer, workload, denial, match } = shown;
      const claim = {
        statement: `runs, but is refused whenever it tries to ${describeAccess(denial.access)}`,
        evidence: [denial.evidence],
      };
      if (!blocking) {
        yield note(workload, {
          ...claim,
          id: 'rbac/repeated-denial',
          title: 'Ready pods are being denied access',
          category: 'risk',
        });
        continue;
      }
      const idle = problem(workload, 'denied');
      yield symptom(idle, {
        ...claim,
        title: `${nameOf(workload)} runs but cannot do its work`,
        severity: 'major',
        since: match.first,
      });
      const pod = problem(writer, 'denied');
      yield because(idle, pod, claim);
      yield because(pod, problem(principalOf(denial.user), 'denied'), claim);
    }
  },
});

function* repeatedDenials(cluster: Cluster): Iterable<Repeated> {
  for (const log of cluster.logs) {
    const writer = log.origin.type === 'container' ? writerOf(log) : undefined;
    const pod = writer && podsOf(cluster, writer).find(isReady);
    if (!writer || !pod || pod.at('metadata.creationTimestamp').isYoungerThan(GRACE)) continue;
    for (const { match, errors } of errorsLoggedIn(log)) {
      const isRepeated = match.count >= MIN_REPEATS && stillRepeats(match);
      if (!isRepeated && !(isAboutErrors(cluster) && isCurrent(match) && match.linesAfter === 0)) continue;
      const denials = errors
        .filter((error) => !isRoutine(match.last.text, error))
        .flatMap((error) => denialsIn(cluster, error, { evidence: match, log }));
      for (const denial of denials) {
        const isConfirmed = isRepeated || (match.count > 1 && answerTo(cluster, denial.user, denial.access));
        if (isOwn(cluster, pod, denial) && isConfirmed && !isLifted(cluster, denial))
          yield { writer: pod, workload: workloadOf(cluster, pod), denial, match };
      }
    }
  }
}

/** API servers and proxies log the denials of their clients. */
function isOwn(cluster: Cluster, pod: ObjectRef, { user }: Denial): boolean {
  const [account, denied] = [accountUsedBy(cluster, pod), principalOf(user)];
  return account ? isSame(account, denied) : !pod.namespace || pod.namespace === denied.namespace;
}

const isIncidental = (access: Access) => access.path !== undefined || access.resource === 'events';

/** Somebody chose to send this log, and the denial has lasted or they went on to ask the server about it. */
function isTheComplaint(cluster: Cluster, { denial: { user, access }, match }: Repeated): boolean {
  if (isIncidental(access) || !isAboutErrors(cluster)) return false;
  return hasLasted(match) || answerTo(cluster, user, access) !== undefined;
}

function isBlocking({ denial: { access }, match }: Repeated): boolean {
  if (access.path !== undefined || isIncidental(access)) return false;
  return (
    ['list', 'watch'].includes(access.verb) ||
    access.resource === 'leases' ||
    /Reconciler error|[Ee]rror syncing|[Ff]ailed to (sync|reconcile)/.test(match.last.text)
  );
}
