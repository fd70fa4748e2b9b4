import type { Cluster, KubeObject } from '../contract/index.ts';
import { Kinds } from '../kube/kinds.ts';
import { parseSchedulerMessage, type Obstacle } from '../kube/scheduler-message.ts';
import { podEvents, schedulerMessage } from '../messages/kubelet.ts';
import { conditionOf } from '../views/conditions.ts';
import { view } from '../views/view.ts';
import { claimsUsedBy } from '../views/volumes.ts';
import { isBeingProvisioned } from './claim-grace.ts';
import { isInGrace, type Grace } from './grace.ts';
import { areNodesInFlux } from './node-grace.ts';

/** Taints that a node sheds as it comes up, or that mark it for replacement. */
const PASSING_TAINT = /uninitialized|Autoscaler|karpenter|agent-not-ready/;
/** What the departure of another pod can cure. */
const ROOM: readonly Obstacle[] = ['capacity', 'ports', 'anti-affinity', 'spread', 'volume-count', 'claim-in-use'];

const isAnyPodLeaving = view((cluster) =>
  cluster.list(Kinds.Pod).some((pod) => isInGrace(pod.at('metadata.deletionTimestamp'), 'reaction')),
);

/** What a pod without a node waits for. Nothing, if waiting cannot get it one. */
export function waitForNode(cluster: Cluster, pod: KubeObject): Grace | undefined {
  if (podEvents(cluster, pod, /^(TriggeredScaleUp|Nominated)$/).length > 0) return 'cloud';
  if (pod.at('status.nominatedNodeName').string()) return 'retry';
  const clauses = parseSchedulerMessage(schedulerMessage(cluster, pod)?.text ?? '');
  const has = (...obstacles: Obstacle[]) => clauses.some(({ obstacle }) => obstacles.includes(obstacle));
  if (has('claim')) {
    const pending = claimsUsedBy(cluster, pod).filter((claim) => claim.at('status.phase').string() === 'Pending');
    if (clauses.some(({ text }) => /not found$|being deleted$/.test(text))) return undefined;
    return pending.every((claim) => isBeingProvisioned(cluster, claim)) ? 'retry' : undefined;
  }
  if (areNodesInFlux(cluster) && clauses.some(({ obstacle }) => obstacle !== 'selector')) return 'reboot';
  // A table does not show whether the scheduler has tried.
  if (clauses.length === 0) return areNodesInFlux(cluster) ? 'reboot' : isUntried(cluster, pod) ? 'reaction' : 'retry';
  if (clauses.some(({ subject = '' }) => PASSING_TAINT.test(subject))) return 'retry';
  if (has(...ROOM) && isAnyPodLeaving(cluster)) return 'retry';
  return has('affinity') ? 'reaction' : undefined;
}

/** Whether the input shows that no scheduler has given a verdict on the pod. */
export const isUntried = (cluster: Cluster, pod: KubeObject): boolean =>
  !schedulerMessage(cluster, pod) &&
  !conditionOf(pod, 'PodScheduled') &&
  (pod.at('status.conditions').absent || pod.at('status.conditions').closed);
