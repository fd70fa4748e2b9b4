import {
  append,
  because,
  defineAnalyzer,
  isKind,
  nameOf,
  objectKey,
  problemKey,
  sibling,
  type Cluster,
  type Draft,
  type Finding,
  type ObjectRef,
  type Problem,
} from '../../../src/contract/index.ts';
import { healthOf, overrideFor } from '../../../src/health/index.ts';
import { Kinds } from '../../../src/kube/kinds.ts';
import { remoteHostOf } from '../../../src/messages/calls.ts';
import { containerOf, exitReasonOf, hasEnded } from '../../../src/messages/container-logs.ts';
import { lastClauseOf } from '../../../src/messages/errors/causes.ts';
import { fingerprintOf } from '../../../src/messages/errors/fingerprint.ts';
import { isConnectionError, isVague, type ErrorClass } from '../../../src/messages/errors/classes.ts';
import type { Message } from '../../../src/messages/message.ts';
import { speaksForItself, statedCauseOf } from '../../../src/messages/sources.ts';
import { isCustom } from '../../../src/relations/controllers/index.ts';
import { productWords } from '../../../src/relations/controllers/names.ts';
import { dependenciesOf } from '../../../src/relations/index.ts';
import { serversNamedBy } from '../../../src/relations/pods.ts';
import { ancestorsOf } from '../../../src/views/owners.ts';
import { nodeNameOf } from '../../../src/views/pods.ts';

export const oneFault = defineAnalyzer({
  id: 'general/one-fault',
  summary: 'Failures that have one cause are made one incident.',
  description:
    'Joins failures that have the same error, names removed, and share an owner, a node or a target. A failure that ' +
    'nothing explains joins the incident of its owner, of what it depends on or of its own product. One that has a ' +
    'different cause of its own is never merged.',

  *review({ drafts }, cluster) {
    const incidentOf = new Map(
      drafts.flatMap((draft) => draft.problems.map((one) => [objectKey(one.object), { draft, problem: one }] as const)),
    );
    const joined = new Map<Draft, Draft>();
    const headOf = (draft: Draft): Draft => {
      const next = joined.get(draft);
      return next ? headOf(next) : draft;
    };

    for (const [key, [first, ...rest]] of byError(cluster, drafts)) {
      for (const draft of rest) {
        if (!first || joined.has(draft) || headOf(first) === draft) continue;
        const [root, other] = [draft.roots[0], first.roots[0]];
        const isSibling = draft.cause === first.cause && isKind(root.object, other.object);
        if (!isSibling && !draft.isFallback) continue;
        joined.set(draft, first);
        if (isSibling) yield* [sibling(root, key), sibling(other, key)];
        else yield* linkAll(cluster, draft, other, `fails with the same error as ${nameOf(other.object)}`);
      }
    }

    const dependents = dependentsAmong(cluster, drafts);
    for (const draft of drafts.filter(
      (one) => !joined.has(one) && (isUnexplained(cluster, one) || mayRelay(cluster, one)),
    )) {
      const candidates = [...neighboursOf(cluster, draft, drafts, dependents)].flatMap(({ object, isAbove }) => {
        const found = incidentOf.get(objectKey(object));
        const isFit =
          found &&
          headOf(found.draft) !== draft &&
          (found.draft.confidence !== 'unresolved' || (!isAbove && draft.confidence === 'unresolved'));
        // What is above this failure already leads to it, so the link must go to that incident's root.
        return isFit ? { ...found, target: isAbove ? found.draft.roots[0] : found.problem } : [];
      });
      const [best] = candidates;
      if (!best || draft.problems.some((one) => problemKey(one) === problemKey(best.target))) continue;
      joined.set(draft, best.draft);
      yield* linkAll(cluster, draft, best.target, `probably follows from the trouble of ${nameOf(best.target.object)}`);
    }
  },
});

function linkAll(cluster: Cluster, { roots }: Draft, target: Problem, statement: string): Finding[] {
  return roots.map((root) => {
    const evidence = [errorOf(cluster, root) ?? healthOf(cluster, root.object).evidence];
    return because(root, target, { statement, evidence, rank: 'fallback' });
  });
}

const errorOf = (cluster: Cluster, root: Problem): Message | undefined =>
  (hasEnded(root) ? exitReasonOf(cluster, root)?.message : undefined) ??
  (speaksForItself(cluster, root) ? statedCauseOf(cluster, root) : undefined);

/** Nothing explains it, or it has merely lost touch: a lasting Unknown says that something else went silent. */
const isUnexplained = (cluster: Cluster, { confidence, isFallback, roots: [root] }: Draft) =>
  confidence === 'unresolved' ||
  (isFallback && healthOf(cluster, root.object).status === 'progressing' && !errorOf(cluster, root)?.class);

/** An error that fits no class may be an owner's own words for the failure of what it owns. */
const mayRelay = (cluster: Cluster, { isFallback, roots: [root] }: Draft) =>
  isFallback && isCustom(root.object) && errorOf(cluster, root)?.class === undefined;

/** A pod's own errors of these classes come from its node. */
const OF_THE_NODE: readonly (ErrorClass | undefined)[] = ['kernel-limit', 'disk-error', 'processor-too-old'];

/** What a failure with this error must share with another to be the same fault. */
function keysOf(cluster: Cluster, { roots: [root] }: Draft): string[] {
  const error = errorOf(cluster, root);
  if (!error) return [];
  const { object } = root;
  const host = error.class && !isVague(error.class) ? remoteHostOf(error) : undefined;
  const pod = isKind(object, Kinds.Pod) ? cluster.get(object) : undefined;
  const node =
    pod && (error.source === 'event' || OF_THE_NODE.includes(error.class))
      ? (nodeNameOf(pod) ?? 'any node')
      : undefined;
  const owner = ancestorsOf(cluster, object).at(-1);
  const targets = isCustom(object) ? dependenciesOf(cluster, object).filter(({ type }) => type === 'reference') : [];
  const shared = [
    ...(node ? [`on ${node}`] : []),
    ...(owner ? [`of ${objectKey(owner)}`] : []),
    ...targets.map(({ target }) => `for ${objectKey(target)}`),
    ...(isCustom(object) ? [`of ${objectKey(object)}`, `in ${productOf(object)}`] : []),
  ];
  const words = OF_THE_NODE.includes(error.class) ? error.class : fingerprintOf(lastClauseOf(error.text));
  const calls = host ? [`${isConnectionError(error.class) ? 'no answer' : (error.class ?? '')} at ${host}`] : [];
  return [...calls, ...shared.map((part) => `${words ?? ''} ${part}`)];
}

/** The best explained of each group first, since the others are linked to it. */
function byError(cluster: Cluster, drafts: readonly Draft[]): Map<string, Draft[]> {
  const groups = new Map<string, Draft[]>();
  const weight = ({ isFallback, chain }: Draft) => (isFallback ? 0 : 100) + chain.length;
  for (const draft of drafts.toSorted((a, b) => weight(b) - weight(a)))
    for (const key of new Set(keysOf(cluster, draft))) append(groups, key, draft);
  return groups;
}

/** `cluster.open-cluster-management.io` and `operator.open-cluster-management.io` are one product. */
const productOf = ({ group = '' }: ObjectRef) =>
  /(openshift|k8s|coreos)\.\w+$/.test(group) ? group : group.split('.').slice(-2).join('.');

/** The failing custom resources that no product knows, with what each depends on. */
const dependentsAmong = (cluster: Cluster, drafts: readonly Draft[]) =>
  drafts.flatMap((draft) =>
    draft.problems
      .filter(({ object }) => isCustom(object) && !overrideFor(cluster, object))
      .map(({ object: resource }) => {
        const edges = dependenciesOf(cluster, resource).filter(({ type }) => type !== 'node');
        return { resource, draft, targets: edges.map(({ target }) => objectKey(target)) };
      }),
  );

/** Where the cause of an unexplained failure may lie, the nearest first. `isAbove` marks what depends on it. */
function* neighboursOf(
  cluster: Cluster,
  draft: Draft,
  drafts: readonly Draft[],
  dependents: ReturnType<typeof dependentsAmong>,
): Iterable<{ object: ObjectRef; isAbove: boolean }> {
  const [root] = draft.roots;
  const { object } = root;
  const pod = isKind(object, Kinds.Pod) ? containerOf(cluster, root) : undefined;
  const below = [...dependenciesOf(cluster, object), ...(pod ? serversNamedBy(cluster, object, pod) : [])];
  const isOpen = isUnexplained(cluster, draft);
  for (const { target, type } of below)
    if (isOpen || type === 'child' || type === 'operand') yield { object: target, isAbove: false };
  if (!isOpen) return;

  const own = new Set([...draft.problems.map((one) => one.object), ...ancestorsOf(cluster, object)].map(objectKey));
  for (const { resource, draft: other, targets } of dependents)
    if (other !== draft && targets.some((target) => own.has(target))) yield { object: resource, isAbove: true };
  // Only a resource that has no pods of its own to blame is joined by name, and only if one incident fits.
  const words = isCustom(object) ? productWords(productOf(object)) : [];
  const isOfProduct = ({ object: other }: Problem) =>
    isCustom(other)
      ? productOf(other) === productOf(object)
      : productWords(`${other.namespace ?? ''} ${other.name}`).some((word) => words.includes(word));
  const ofProduct = isCustom(object)
    ? drafts.filter((other) => other !== draft && other.confidence !== 'unresolved' && other.problems.some(isOfProduct))
    : [];
  if (ofProduct.length === 1 && !overrideFor(cluster, object))
    for (const { roots } of ofProduct) yield { object: roots[0].object, isAbove: true };
}
