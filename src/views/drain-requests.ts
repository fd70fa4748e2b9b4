import { ref, type Citable, type Cluster, type KubeObject, type Moment } from '../contract/index.ts';
import { Kinds } from '../kube/kinds.ts';
import { isRecent } from './logs.ts';
import { degradations, isDrainFailure, isDrainRequested, isUpdating, mcoField } from './machine-config.ts';
import { machineDrains } from './machine-drains.ts';
import { isCordoned } from './nodes.ts';
import { view } from './view.ts';

/** What shows that a node is meant to be emptied. */
export interface Request {
  readonly node: string;
  /** `cordon`: nothing but the cordon shows it. */
  readonly by: 'machine-config' | 'machine' | 'autoscaler' | 'client' | 'cordon';
  readonly evidence: Citable;
  readonly since?: Moment;
  /** Whoever drains has itself called the drain a failure. */
  readonly hasFailed?: boolean;
}

const SCALE_DOWN_TAINTS = ['ToBeDeletedByClusterAutoscaler', 'karpenter.sh/disrupted', 'karpenter.sh/disruption'];
export const CORDON_TAINT = 'node.kubernetes.io/unschedulable';

const taintOf = (node: KubeObject, keys: readonly string[]) =>
  node
    .at('spec.taints')
    .items()
    .find((taint) => keys.includes(taint.key('key').string() ?? ''));

/** When the node was cordoned, if its taint or an event tells. */
export function cordonTimeOf(cluster: Cluster, node: KubeObject): Moment | undefined {
  const added = taintOf(node, [CORDON_TAINT])?.key('timeAdded');
  return added?.exists ? added : cluster.eventsAbout(node).findLast(({ reason }) => reason === 'NodeNotSchedulable');
}

export const statedRequests = view((cluster): Request[] => [
  ...[...degradations(cluster).values()]
    .filter(isDrainFailure)
    .map(({ node, evidence }): Request => ({ node: node.name, by: 'machine-config', evidence, hasFailed: true })),
  ...machineDrains(cluster)
    .filter(({ node, isStated }) => isStated || cluster.get(ref(Kinds.Node, node))?.at('spec.unschedulable').boolean())
    .map(({ node, evidence, since }): Request => ({ node, by: 'machine', evidence, since })),
  ...cluster.list(Kinds.Node).flatMap((node): Request[] => {
    const asked = mcoField(node, 'desiredDrain');
    // Before 4.11 the daemon drains by itself, and asks nobody.
    if (asked.exists ? isDrainRequested(node) : isUpdating(node) && isCordoned(node))
      return [{ node: node.name, by: 'machine-config', evidence: asked.exists ? asked : mcoField(node, 'state') }];
    return scaleDownOf(cluster, node);
  }),
]);

/** A table hides the taint, and leaves only the events in which Karpenter says that it is still waiting. */
function scaleDownOf(cluster: Cluster, node: KubeObject): Request[] {
  const taint = taintOf(node, SCALE_DOWN_TAINTS);
  if (!taint && !node.at('spec.taints').unknown) return [];
  const event = cluster.eventsAbout(node).findLast((one) => one.reason === 'FailedDraining' && isRecent(one));
  const deleted = node.at('metadata.deletionTimestamp');
  const evidence = taint ?? event;
  return evidence
    ? [{ node: node.name, by: 'autoscaler', evidence, since: deleted.exists ? deleted : event?.first }]
    : [];
}

export const cordons = view((cluster): Request[] =>
  cluster
    .list(Kinds.Node)
    .filter(isCordoned)
    .map((node) => ({ node: node.name, by: 'cordon', evidence: node.at('spec.unschedulable') })),
);
