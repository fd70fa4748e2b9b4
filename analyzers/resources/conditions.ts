import {
  cause,
  deadEnd,
  defineAnalyzer,
  kindKey,
  kubectl,
  nameOf,
  note,
  problem,
  readOnly,
  remark,
  reversible,
  symptom,
  type Advice,
  type Cluster,
  type Finding,
  type KubeObject,
  type NoteCategory,
  type ObjectRef,
} from '../../src/contract/index.ts';
import { DAY, MINUTE } from '../../src/kube/durations.ts';
import { complaintSignatures, complaintsOf } from '../../src/views/complaints.ts';
import { controllerOf } from '../../src/views/controllers/index.ts';
import { isFailing } from '../../src/views/health.ts';
import { ownersOf } from '../../src/views/owners.ts';
import { isTerminating } from '../../src/views/pods.ts';
import { backUp, verify } from '../advice/change.ts';
import { collectLog, collectNamespace, describe } from '../advice/collect.ts';
import { lagsBehindSpec, outageOf, wasNeverSeen } from './broken.ts';
import { endOfRun, failureOf, isGeneric, type Failure } from './failure.ts';
import { leadsToFollow } from './leads.ts';

const GRACE = 10 * MINUTE;
const GRACE_WHILE_WAITING = 30 * MINUTE;

/** A build that fails says something about the code that was built, not about the cluster. */
const PIPELINES = /^(tekton\.dev|build\.openshift\.io|shipwright\.io|argoproj\.io)$/;
const SAYS_WHY =
  /\b(fail|error|wrong|invalid|unable|cannot|can't|could ?n[o']t|denied|refused|unauthori[sz]ed|forbidden|missing|not found|no such|unsupported|not (allowed|supported|valid)|must |expired|exceed|conflict|already|timeout|timed out)/i;

const SAYS_NOTHING = /wait|pending|progress|not (yet )?(ready|available|healthy)|unavailable|creating|initiali[sz]ing/i;

export const resourceConditions = defineAnalyzer({
  id: 'resources/conditions',
  summary: 'A custom resource of any kind reports that it does not work.',
  description:
    'Reads conditions by the polarity of their names, and else the phase. Quiet for resources that are suspended or stopped on purpose, and for side conditions of one that is ready. A young failure, a status written for an earlier spec and an old failed run are notes.',
  signatures: complaintSignatures,

  *run(cluster) {
    for (const kind of cluster.kinds().filter(isGeneric)) {
      const objects = cluster.list(kind).filter((object) => !isTerminating(object));
      const isLatest = latestAmong(objects);
      for (const object of objects) {
        const failure = failureOf(object);
        if (failure && !failure.isFaint) yield judge(cluster, object, failure, isLatest);
        else if (isUnattended(cluster, object)) yield unattended(object);
      }
    }
  },

  explain: {
    *failing(failing, cluster) {
      const object = isGeneric(failing.object) && !failing.detail ? cluster.get(failing.object) : undefined;
      const failure = object && failureOf(object);
      if (!object || !failure) return;
      if (failure.isStale)
        yield remark(failing, {
          statement: 'that status is from before the last change to its spec',
          evidence: [object.at('metadata.generation')],
        });

      const shared = {
        subject: `${kindKey(object)}/${object.namespace ?? ''}/${failure.key}`,
        statement: `reports ${failure.summary}`,
        collect: collectFor(cluster, object),
      };
      const reason =
        SAYS_WHY.test(failure.message) ||
        (failure.message.includes(' ') && !failure.isWaiting && !SAYS_NOTHING.test(failure.message))
          ? failure.evidence
          : complaintsOf(cluster, failing).find(({ text }) => SAYS_WHY.test(text));
      yield deadEnd(failing, {
        ...shared,
        id: 'resources/not-ready',
        rank: 'fallback',
        title: `the status of ${object.kind} ${object.name} does not say why`,
        evidence: [failure.evidence],
      });
      if (!reason || failure.isStale) return;
      yield cause(failing, {
        ...shared,
        id: 'resources/reports-error',
        rank: 'fallback',
        title: `${object.kind} ${object.name} reports an error`,
        evidence: [reason],
        fix: [
          backUp(object),
          reversible(
            `Correct what the quoted message names, in the spec of ${nameOf(object)} or in the system that it talks to. The controller retries by itself.`,
          ),
          verify(object, 'it reports no more errors'),
        ],
      });
    },
  },
});

function latestAmong(objects: readonly KubeObject[]): (object: KubeObject) => boolean {
  const ageOf = (object: KubeObject) => object.at('metadata.creationTimestamp').age() ?? 0;
  const youngest = new Map<string | undefined, number>();
  for (const object of objects)
    youngest.set(object.namespace, Math.min(ageOf(object), youngest.get(object.namespace) ?? Infinity));
  return (object) => ageOf(object) === youngest.get(object.namespace);
}

const hasReadyOwner = (cluster: Cluster, run: KubeObject) =>
  ownersOf(cluster, run).some(({ object }) => isGeneric(object) && isFailing(cluster, object) === false);

function judge(
  cluster: Cluster,
  object: KubeObject,
  failure: Failure,
  isLatest: (object: KubeObject) => boolean,
): Finding {
  const claim = { statement: `reports ${failure.summary}`, evidence: [failure.evidence] };
  const aside = (id: string, category: NoteCategory, title: string) =>
    note(object, { ...claim, id: `resources/${id}`, category, title });
  const failing = problem(object, 'failing');
  const end = failure.isWaiting ? undefined : endOfRun(object);
  const isMadeGood = () => !isLatest(object) || hasReadyOwner(cluster, object);
  if (end && (PIPELINES.test(object.group) || (end.age() ?? 0) > DAY || isMadeGood()))
    return aside('failed-runs', 'history', 'Runs that failed');

  // Waiting does not mend a missing right or kind, whereas a missing object is often just about to be made.
  const isYoung = failure.since.isYoungerThan(failure.isWaiting ? GRACE_WHILE_WAITING : GRACE);
  const isBlocked = () =>
    leadsToFollow(cluster, failing).some(({ error }) => error.type !== 'not-found' || !failure.isWaiting);
  if (isYoung && !end && !isBlocked())
    return aside('settling', 'in-progress', 'Custom resources that are not ready yet');
  if (failure.isStale && controllerOf(cluster, object).health === 'healthy' && !isBlocked())
    return aside('stale-status', 'in-progress', 'Custom resources whose status is older than their spec');

  const isMinor = failure.stillServes || failure.isWaiting || end !== undefined;
  const title = `${nameOf(object)} ${end ? 'has failed' : failure.stillServes ? 'is degraded' : 'is not ready'}`;
  return symptom(failing, { ...claim, title, severity: isMinor ? 'minor' : 'major', since: failure.since });
}

/** A controller that is known only from a binding may never have been installed, which raises nothing. */
function isUnattended(cluster: Cluster, object: KubeObject): boolean {
  const outage = lagsBehindSpec(object) || wasNeverSeen(cluster, object) ? outageOf(cluster, object) : undefined;
  return outage !== undefined && !(outage.problem.state === 'missing' && outage.problem.object.inferred);
}

const unattended = (object: KubeObject): Finding =>
  symptom(problem(object, 'failing'), {
    title: `A change to ${nameOf(object)} is not being applied`,
    severity: 'minor',
    statement: 'has a spec that its controller has not seen',
    evidence: lagsBehindSpec(object)
      ? [object.at('status.observedGeneration'), object.at('metadata.generation')]
      : [object],
  });

function collectFor(cluster: Cluster, object: ObjectRef): Advice[] {
  const { workload } = controllerOf(cluster, object);
  const findIt = readOnly(
    `Find the controller of ${kindKey(object)}, whose log says more.`,
    kubectl('get', 'deployments', '-A'),
  );
  const hasPods = object.namespace === undefined || cluster.listing({ kind: 'Pod' }, object.namespace);
  return [
    describe(object),
    workload && !workload.inferred
      ? collectLog(workload, `See what its controller says about ${object.name}.`)
      : findIt,
    ...(hasPods ? [] : [collectNamespace(cluster, object.namespace ?? '', 'See the pods that belong to it.')]),
  ];
}
