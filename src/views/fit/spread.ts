import type { Cluster, Field, KubeObject } from '../../contract/index.ts';
import { Kinds } from '../../kube/kinds.ts';
import { all, type Truth } from '../../kube/truth.ts';
import { isFinished, isTerminating, nodeNameOf, podsSelectedBy } from '../pods.ts';
import { selectorAt, selects } from '../selectors.ts';
import { passesTaints, selectorFilter, textAt } from './placement.ts';

/** The topology spread constraints that can refuse a node. */
export const spreadConstraintsOf = (pod: KubeObject): Field[] =>
  pod
    .at('spec.topologySpreadConstraints')
    .items()
    .filter((constraint) => textAt(constraint, 'whenUnsatisfiable') === 'DoNotSchedule');

export function spreadFilter(cluster: Cluster, pod: KubeObject): (node: KubeObject) => Truth {
  const constraints = spreadConstraintsOf(pod);
  const byDefault = pod.at('spec.topologySpreadConstraints').unknown ? undefined : true;
  if (constraints.length === 0) return () => byDefault;
  const labelsOf = (node: KubeObject) => constraints.map((one) => node.label(textAt(one, 'topologyKey')));
  const nodes = cluster.list(Kinds.Node).filter((node) => labelsOf(node).every(({ exists }) => exists));
  const isShown = cluster.listing(Kinds.Node) && cluster.listing(Kinds.Pod, pod.namespace) && pod.at('spec').complete;
  const filters = constraints.map((constraint) => withinSkew(cluster, pod, constraint, nodes));
  return (node) => {
    if (labelsOf(node).some(({ absent }) => absent)) return false;
    return isShown ? all(filters.map((passes) => passes(node))) : undefined;
  };
}

function withinSkew(cluster: Cluster, pod: KubeObject, constraint: Field, nodes: readonly KubeObject[]) {
  const domainOf = (node: KubeObject) => node.label(textAt(constraint, 'topologyKey')).string();
  const isSelected = selectorFilter(pod);
  const counted = nodes
    .filter((node) => textAt(constraint, 'nodeAffinityPolicy') === 'Ignore' || isSelected(node))
    .filter((node) => textAt(constraint, 'nodeTaintsPolicy') !== 'Honor' || passesTaints(pod, node));
  const domains = new Map(counted.map((node) => [node.name, domainOf(node)]));
  const counts = new Map([...domains.values()].map((domain) => [domain, 0]));

  const selector = selectorAt(constraint.key('labelSelector'));
  // Here, unlike anywhere else, an empty selector counts no pod.
  for (const other of selector?.length ? podsSelectedBy(cluster, selector, pod.namespace) : []) {
    const domain = domains.get(nodeNameOf(other) ?? '');
    if (domain === undefined || other === pod || isFinished(other) || isTerminating(other)) continue;
    counts.set(domain, (counts.get(domain) ?? 0) + 1);
  }
  const least = counts.size < (constraint.key('minDomains').number() ?? 1) ? 0 : Math.min(...counts.values());
  const itself = Number(selector !== undefined && selects(selector, pod) === true);
  const maxSkew = constraint.key('maxSkew').number() ?? 1;
  return (node: KubeObject) => (counts.get(domainOf(node)) ?? 0) + itself - least <= maxSkew;
}
