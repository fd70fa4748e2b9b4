import {
  because,
  defineAnalyzer,
  groupBy,
  isSame,
  nameOf,
  problem,
  uniqueBy,
  objectKey,
  type Cluster,
  type Finding,
  type KubeObject,
  type ObjectRef,
  type Problem,
} from '../../src/contract/index.ts';
import { MINUTE } from '../../src/kube/durations.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { complaintSignatures, complaintsOf } from '../../src/views/complaints.ts';
import { candidatesOf, isCustom } from '../../src/views/controllers/index.ts';
import { managerOf } from '../../src/views/managers.ts';
import { childrenOf, ownersOf } from '../../src/views/owners.ts';
import { view } from '../../src/views/view.ts';
import { doorOf, isBroken, lagsBehindSpec, outageOf } from './broken.ts';
import { endOfRun, failureOf, isGeneric } from './failure.ts';
import { leadsToFollow } from './leads.ts';
import { referencesOf } from './references.ts';

export const resourceRelatives = defineAnalyzer({
  id: 'resources/relatives',
  summary: 'A custom resource fails because of its children, something it refers to, its owner or its controller.',
  description:
    'Follows owner references, the references in a spec, the names in a status message and the labels of a release to whatever else is failing, and to a controller that is down, scaled to zero or gone. Relatives that work are never followed.',
  signatures: complaintSignatures,

  explain: {
    *failing(failing, cluster) {
      const object = isGeneric(failing.object) && !failing.detail ? cluster.get(failing.object) : undefined;
      if (!object) return;
      yield* toController(cluster, failing, object);
      // Its own error says more than the state of its relatives, which may be suffering from the same thing.
      if (leadsToFollow(cluster, failing).some(({ confidence }) => confidence === 'proven')) return;
      const words = new Set(
        complaintsOf(cluster, failing)
          .flatMap(({ text }) => text.toLowerCase().split(/[^a-z0-9.-]+/))
          .map((word) => word.replace(/\.$/, '')),
      );
      yield* toReferences(cluster, failing, object, words);
      yield* toMentioned(cluster, failing, object, words);
      yield* toChildren(cluster, failing, object);
      yield* toOwner(cluster, failing, object);
      if (object.at('spec').unknown) yield* toNeighbours(cluster, failing, object);
    },
  },
});

function* toController(cluster: Cluster, failing: Problem, object: KubeObject): Iterable<Finding> {
  const outage = outageOf(cluster, object);
  if (!outage) return;
  const failure = failureOf(object);
  const isUnseen = !failure || failure.isStale || lagsBehindSpec(object);
  yield because(failing, outage.problem, {
    statement: `waits for its controller, ${nameOf(outage.problem.object)}`,
    evidence: [...outage.evidence, object],
    // A controller that wrote of a failure before it went down is not the cause of that failure.
    confidence: isUnseen ? outage.confidence : 'likely',
    rank: isUnseen || failure.isWaiting ? 'mechanism' : 'fallback',
  });
}

/** Where a resource writes its result, which is missing because of it and not the other way round. */
const OUTPUTS = /^(secretName|target|destination|writeConnectionSecretToRef|privateKeySecretRef)$/;

function* toReferences(
  cluster: Cluster,
  failing: Problem,
  object: KubeObject,
  words: ReadonlySet<string>,
): Iterable<Finding> {
  for (const { target, key, field } of referencesOf(cluster, object)) {
    if (!target || isSame(target, object) || OUTPUTS.test(key) || field.key('optional').boolean()) continue;
    const isNamed = words.has(target.name) || words.has(target.kind.toLowerCase());
    const claim = { statement: `depends on ${nameOf(target)}`, evidence: [field] };
    const isOwner = ownersOf(cluster, object).some((owner) => isSame(owner.object, target));
    if (cluster.lookup(target).status === 'absent' && (isNamed || isCustom(target)))
      yield because(failing, problem(target, 'missing'), {
        ...claim,
        confidence: words.has(target.name) ? 'proven' : 'likely',
      });
    else if (!isOwner && isBroken(cluster, target) && (isNamed || !key.startsWith('cluster')))
      yield because(failing, problem(target, 'failing'), { ...claim, confidence: isNamed ? 'proven' : 'likely' });
  }
}

const brokenByName = view((cluster) => {
  const kinds = [Kinds.Pod, Kinds.PersistentVolumeClaim, Kinds.Job, ...cluster.kinds().filter(isCustom)];
  const all = [...candidatesOf(cluster), ...kinds.flatMap((kind) => cluster.list(kind))];
  return groupBy(
    uniqueBy(all, objectKey).filter((one) => isBroken(cluster, one)),
    ({ name }) => name,
  );
});

/** "Deployment shop/web is not ready": a name alone is not enough, its kind and namespace must fit too. */
function* toMentioned(
  cluster: Cluster,
  failing: Problem,
  object: KubeObject,
  words: ReadonlySet<string>,
): Iterable<Finding> {
  const isKindNamed = ({ kind, group = '' }: ObjectRef) =>
    [kind.toLowerCase(), `${kind.toLowerCase()}s`, `${kind.toLowerCase()}.${group}`].some((word) => words.has(word));
  for (const other of [...words].flatMap((word) => brokenByName(cluster).get(word) ?? [])) {
    const isNear = !other.namespace || other.namespace === object.namespace || words.has(other.namespace);
    const isAbove = ownersOf(cluster, object).some((owner) => isSame(owner.object, other));
    if (isSame(other, object) || isAbove || !isNear || !isKindNamed(other)) continue;
    const evidence = complaintsOf(cluster, failing).find(({ text }) => text.includes(other.name));
    yield because(failing, problem(other, 'failing'), {
      statement: `waits for ${nameOf(other)}`,
      evidence: [evidence],
      confidence: 'likely',
    });
  }
}

const workloadsByManager = view((cluster) =>
  groupBy(candidatesOf(cluster), (workload) => {
    const manager = managerOf(cluster, workload)?.source;
    const instance = cluster.get(workload)?.label('app.kubernetes.io/instance').string();
    return manager && isCustom(manager) ? objectKey(manager) : instance && `${workload.namespace ?? ''}/${instance}`;
  }),
);

function* toChildren(cluster: Cluster, failing: Problem, object: KubeObject): Iterable<Finding> {
  const children = childrenOf(cluster, object);
  const newest = Math.min(
    ...children
      .filter((child) => isCustom(child) && endOfRun(child))
      .map((run) => run.at('metadata.creationTimestamp').age() ?? 0),
  );
  for (const child of children) {
    const isPastRun =
      isCustom(child) && endOfRun(child) && (child.at('metadata.creationTimestamp').age() ?? 0) > newest + MINUTE;
    if (isPastRun || !isBroken(cluster, child)) continue;
    yield because(failing, doorOf(child), {
      statement: `waits for its ${child.kind} ${child.name}`,
      evidence: [child.at('metadata.ownerReferences')],
    });
  }
  // Without owner references, as in a table or across namespaces, a label or the name is all there is.
  const labelled = [objectKey(object), `${object.namespace ?? ''}/${object.name}`].flatMap(
    (key) => workloadsByManager(cluster).get(key) ?? [],
  );
  for (const workload of [...labelled, ...namesakesOf(cluster, object)].filter((one) => isBroken(cluster, one)))
    yield because(failing, problem(workload, 'failing'), {
      statement: `waits for ${nameOf(workload)}`,
      evidence: [object],
      confidence: 'likely',
    });
}

const unownedByNamespace = view((cluster) =>
  groupBy(
    candidatesOf(cluster).filter((one) => cluster.get(one)?.at('metadata.ownerReferences').unknown ?? true),
    ({ namespace }) => namespace,
  ),
);

const namesakesOf = (cluster: Cluster, { name, namespace }: ObjectRef) =>
  (unownedByNamespace(cluster).get(namespace) ?? []).filter((one) => `-${one.name}-`.includes(`-${name}-`));

/** A child with nothing to say of its own shares the fate of an owner that has. */
function* toOwner(cluster: Cluster, failing: Problem, object: KubeObject): Iterable<Finding> {
  for (const { object: owner, evidence } of ownersOf(cluster, object)) {
    const above = problem(owner, 'failing');
    if (isGeneric(owner) && isBroken(cluster, owner) && leadsToFollow(cluster, above).length > 0)
      yield because(failing, above, {
        statement: `belongs to ${nameOf(owner)}`,
        evidence: [evidence],
        rank: 'fallback',
      });
  }
}

/** Kinds that others draw on. */
const PROVIDES = /(Issuer|Store|Repository|Provider|ProviderConfig|Source|Location|Class)$/;

const brokenRows = view((cluster) =>
  cluster
    .kinds()
    .filter(isGeneric)
    .flatMap((kind) => cluster.list(kind))
    .filter((one) => one.at('spec').unknown && isBroken(cluster, one)),
);

/** A table shows no references. What was pasted beside it and fails too is taken for its child or its source. */
function* toNeighbours(cluster: Cluster, failing: Problem, object: KubeObject): Iterable<Finding> {
  if (PROVIDES.test(object.kind)) return;
  const near = brokenRows(cluster).filter(
    ({ kind, namespace }) => kind !== object.kind && (!namespace || namespace === object.namespace),
  );
  const other =
    near.find(({ name }) => name.startsWith(`${object.name}-`)) ?? near.find(({ kind }) => PROVIDES.test(kind));
  if (other)
    yield because(failing, problem(other, 'failing'), {
      statement: `may depend on ${nameOf(other)}`,
      evidence: [object],
      rank: 'fallback',
    });
}
