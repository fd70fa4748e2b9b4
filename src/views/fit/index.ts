// The scheduler's filters. test/oracle/scheduler.test.ts compares them with kube-scheduler.
import { objectKey, type Cluster, type KubeObject } from '../../contract/index.ts';
import { all, type Truth } from '../../kube/truth.ts';
import { isCordoned, outageOf } from '../nodes.ts';
import { nodeNameOf } from '../pods.ts';
import { pinnedVolumesOf } from '../volumes.ts';
import { affinityFilters, podAffinityOf, repulsionsAround } from './affinity.ts';
import { matchesTerms, passesCordon, passesTaints, selectorFilter } from './placement.ts';
import { capacityFilter, hostPortsOf, portFilter, requestsOf } from './resources.ts';
import { spreadConstraintsOf, spreadFilter } from './spread.ts';

/** In the scheduler's order. It counts a node at the first that refuses. */
export const FILTERS = [
  'cordon',
  'taint',
  'selector',
  'ports',
  'capacity',
  'volume-affinity',
  'spread',
  'affinity',
  'anti-affinity',
] as const;

export type Filter = (typeof FILTERS)[number];

/** Whether a node passes each filter. */
export type Fit = Readonly<Record<Filter, Truth>>;

/** How a pod, or its replacement, fits any node. The pod itself is never in its own way. */
export function fitOf(cluster: Cluster, pod: KubeObject): (node: KubeObject) => Fit {
  const volumes = pinnedVolumesOf(cluster, pod);
  const selector = selectorFilter(pod);
  const ports = portFilter(cluster, pod);
  const capacity = capacityFilter(cluster, pod);
  const spread = spreadFilter(cluster, pod);
  const { affinity, antiAffinity } = affinityFilters(cluster, pod);
  return (node) => ({
    cordon: passesCordon(pod, node),
    taint: passesTaints(pod, node),
    selector: selector(node),
    ports: ports(node),
    capacity: capacity(node),
    'volume-affinity': all(volumes.map(({ terms }) => matchesTerms(terms, node))),
    spread: spread(node),
    affinity: affinity(node),
    'anti-affinity': antiAffinity(node),
  });
}

const RULES = ['spec.nodeSelector', 'spec.affinity', 'spec.tolerations', 'spec.topologySpreadConstraints'];

/** All that `fitOf` reads of a pod: two with the same key fit every node alike. */
export function fitKeyOf(cluster: Cluster, pod: KubeObject): string {
  const rules = RULES.map((path) => pod.at(path));
  if (nodeNameOf(pod) || rules.some(({ exists, complete }) => exists && !complete)) return objectKey(pod);
  const containers = pod.at('spec.containers');
  const dependsOnPods =
    podAffinityOf(pod).exists || spreadConstraintsOf(pod).length > 0 || repulsionsAround(cluster, pod).length > 0;
  return JSON.stringify([
    rules.map(({ unknown, value }) => unknown || value),
    [containers.exists, containers.complete, ...requestsOf(pod)],
    hostPortsOf(pod).map(({ value }) => value),
    pinnedVolumesOf(cluster, pod).map(({ volume }) => volume.name),
    dependsOnPods && [pod.namespace, pod.at('metadata.labels').value, pod.at('spec').complete],
  ]);
}

/** Whether one of these nodes is in service and would take the pod. */
export function fitsAny(cluster: Cluster, pod: KubeObject, nodes: readonly KubeObject[]): Truth {
  const fit = fitOf(cluster, pod);
  let best: Truth = false;
  for (const node of nodes.filter((one) => !isCordoned(one) && !outageOf(one))) {
    const fits = all(Object.values(fit(node)));
    if (fits) return true;
    if (fits === undefined) best = undefined;
  }
  return best;
}
