import { isKind, type Cluster, type KubeObject, type ObjectRef } from '../contract/index.ts';
import { Kinds } from '../kube/kinds.ts';
import type { Truth } from '../kube/truth.ts';
import { conditionOf } from './conditions.ts';
import { isWorkload } from './owners.ts';
import { troublesOf } from './pod-troubles.ts';
import { isReady, podsOf } from './pods.ts';

/** How many pods a workload wants and how many are ready, as far as its status shows. */
export function replicasOf(workload: KubeObject): { wanted: number | undefined; ready: number | undefined } {
  const count = (path: string) => (workload.at(path).absent ? 0 : workload.at(path).number());
  return isKind(workload, Kinds.DaemonSet)
    ? { wanted: workload.at('status.desiredNumberScheduled').number(), ready: count('status.numberReady') }
    : { wanted: workload.at('spec.replicas').number(), ready: count('status.readyReplicas') };
}

/**
 * Whether a pod, workload, node or anything with a Ready or Available condition does not work, with no grace period.
 * Ask this before linking to an object's `failing` state: a link to what works is a dead end.
 */
export function isFailing(cluster: Cluster, target: ObjectRef): Truth {
  const object = cluster.get(target);
  if (isWorkload(target)) {
    if (podsOf(cluster, target).some((pod) => troublesOf(pod).some(({ problem }) => problem.state !== 'terminated')))
      return true;
    const { wanted, ready } = object ? replicasOf(object) : {};
    if (wanted !== undefined && ready !== undefined) return ready < wanted;
    return podsOf(cluster, target).some(isReady) ? false : undefined;
  }
  if (!object) return undefined;
  if (isKind(object, Kinds.Pod))
    return troublesOf(object).length > 0 || (isReady(object) === undefined ? undefined : false);
  if (conditionOf(object, 'Degraded')?.holds) return true;
  const health = conditionOf(object, 'Ready') ?? conditionOf(object, 'Available');
  return health?.status === undefined ? undefined : !health.holds;
}
