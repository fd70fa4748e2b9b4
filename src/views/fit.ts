import { append, groupBy, type Cluster, type Field, type KubeObject } from '../contract/index.ts';
import { Kinds } from '../kube/kinds.ts';
import { shortName } from '../kube/names.ts';
import { parseQuantity } from '../kube/quantities.ts';
import { matchesSelector, type Selector } from '../kube/selectors.ts';
import { all, any, not, type Truth } from '../kube/truth.ts';
import { isCordoned, nodeOf, outageOf } from './nodes.ts';
import { isFinished, podsOn } from './pods.ts';
import { requirementsAt, selectorAt, selects } from './selectors.ts';
import { view } from './view.ts';

/** Each of the scheduler's main filters: whether the node passes it. */
export interface Fit {
  /** It is Ready and not cordoned. */
  readonly open: Truth;
  readonly taints: Truth;
  /** The node selector and the required node affinity. */
  readonly selector: Truth;
  /** The pod's own required anti-affinity, towards pods of its namespace. */
  readonly antiAffinity: Truth;
  readonly capacity: Truth;
}

/** How a pod, or its replacement, would fit a node. The pod itself is never in its own way. */
export function fitOf(cluster: Cluster, pod: KubeObject, node: KubeObject): Fit {
  return {
    open: !isCordoned(node) && !outageOf(node),
    taints: toleratesNode(pod, node),
    selector: selectsNode(pod, node),
    antiAffinity: not(repelledFrom(cluster, pod, node)),
    capacity: all([...requestsOf(pod)].map(([resource, amount]) => hasRoom(cluster, pod, node, resource, amount))),
  };
}

/** Volumes, host ports and topology spread are not considered. */
export const wouldFit = (cluster: Cluster, pod: KubeObject, node: KubeObject): Truth =>
  all(Object.values({ ...fitOf(cluster, pod, node) }));

export const nodeAffinityOf = (pod: KubeObject): Field =>
  pod.at('spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms');

export function selectsNode(pod: KubeObject, node: KubeObject): Truth {
  const selector = pod.at('spec.nodeSelector');
  const byLabels = selector.unknown ? undefined : selects(selectorAt(selector) ?? [], node);
  return all([byLabels, matchesTerms(nodeAffinityOf(pod), node)]);
}

/** Whether a node meets any of the `nodeSelectorTerms` of a pod or a volume. */
export function matchesTerms(terms: Field, node: KubeObject): Truth {
  if (!terms.exists) return terms.absent ? true : undefined;
  return any(
    terms
      .items()
      .map((term) =>
        all([
          ...requirementsAt(term.key('matchExpressions')).map((requirement) => meets(node, requirement)),
          matchesSelector(requirementsAt(term.key('matchFields')), () => node.name),
        ]),
      ),
  );
}

/** A table shows no labels, but a node's host name label is its name, give or take the domain. */
function meets(node: KubeObject, requirement: Selector[number]): Truth {
  const { key, operator, values } = requirement;
  const isPinned = key === 'kubernetes.io/hostname' && operator === 'In';
  return selects([requirement], node) ?? (isPinned ? values.map(shortName).includes(shortName(node.name)) : undefined);
}

/** The taints that keep the pod off, other than those which only mirror a cordon or a condition. */
export function untoleratedTaints(pod: KubeObject, node: KubeObject): Field[] {
  const tolerations = pod.at('spec.tolerations').items();
  return node
    .at('spec.taints')
    .items()
    .filter((taint) => textAt(taint, 'effect') !== 'PreferNoSchedule')
    .filter((taint) => !textAt(taint, 'key').startsWith('node.kubernetes.io/'))
    .filter((taint) => !tolerations.some((toleration) => tolerates(toleration, taint)));
}

const textAt = (field: Field, key: string) => field.key(key).string() ?? '';

function tolerates(toleration: Field, taint: Field): boolean {
  const agrees = (key: string) => ['', textAt(taint, key)].includes(textAt(toleration, key));
  const takesValue =
    textAt(toleration, 'operator') === 'Exists' || textAt(toleration, 'value') === textAt(taint, 'value');
  return agrees('key') && agrees('effect') && takesValue;
}

export function toleratesNode(pod: KubeObject, node: KubeObject): Truth {
  if (node.at('spec.taints').unknown) return undefined;
  if (untoleratedTaints(pod, node).length === 0) return true;
  return pod.at('spec.tolerations').unknown ? undefined : false;
}

export const antiAffinityOf = (pod: KubeObject): Field =>
  pod.at('spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution');

const occupiedDomains = view(() => new Map<string, Map<string | undefined, KubeObject[]>>());

/** The running pods that a term selects, by the zone or host that they are in. Replicas share the answer. */
function occupantsOf(cluster: Cluster, namespace: string | undefined, term: Field) {
  const selector = selectorAt(term.key('labelSelector'));
  const topology = textAt(term, 'topologyKey');
  const key = JSON.stringify([namespace, selector, topology]);
  const occupants =
    occupiedDomains(cluster).get(key) ??
    groupBy(
      cluster.list(Kinds.Pod, namespace).filter((other) => selector && !isFinished(other) && selects(selector, other)),
      (other) => nodeOf(cluster, other)?.label(topology).string(),
    );
  occupiedDomains(cluster).set(key, occupants);
  return occupants;
}

export function repelledFrom(cluster: Cluster, pod: KubeObject, node: KubeObject): Truth {
  const terms = antiAffinityOf(pod);
  if (terms.unknown) return undefined;
  return any(
    terms.items().map((term) => {
      const domain = node.label(textAt(term, 'topologyKey'));
      if (!domain.exists) return domain.absent ? false : undefined;
      const occupants = occupantsOf(cluster, pod.namespace, term).get(domain.string());
      return occupants?.some((other) => other.name !== pod.name) ?? false;
    }),
  );
}

/** What the scheduler sets aside for a pod, by resource, including its place among the node's `pods`. */
export function requestsOf(pod: KubeObject): Map<string, number> {
  const lasting = new Map<string, number[]>([['pods', [1]]]);
  const passing = new Map<string, number[]>();
  const add = (container: Field, amounts: Map<string, number[]>) => {
    for (const [resource, { value }] of container.at('resources.requests').entries())
      append(amounts, resource, parseQuantity(value) ?? 0);
  };
  for (const container of pod.at('spec.containers').items()) add(container, lasting);
  for (const init of pod.at('spec.initContainers').items())
    add(init, textAt(init, 'restartPolicy') === 'Always' ? lasting : passing);
  const total = (resource: string) =>
    Math.max(
      (lasting.get(resource) ?? []).reduce((a, b) => a + b, 0),
      ...(passing.get(resource) ?? []),
    );
  return new Map([...lasting.keys(), ...passing.keys()].map((resource) => [resource, total(resource)]));
}

export function allocatableOf(node: KubeObject, resource: string): number | undefined {
  const amount = node.at('status.allocatable').key(resource);
  return amount.absent && node.at('status.allocatable').exists ? 0 : parseQuantity(amount.value);
}

const commitments = view(() => new Map<string, Map<string, number>>());

/** What the pods that were seen on a node have requested. */
function committedOn(cluster: Cluster, node: KubeObject): Map<string, number> {
  const known = commitments(cluster).get(node.name);
  if (known) return known;
  const sums = new Map<string, number>();
  for (const pod of podsOn(cluster, node.name).filter((one) => !isFinished(one)))
    for (const [resource, amount] of requestsOf(pod)) sums.set(resource, (sums.get(resource) ?? 0) + amount);
  commitments(cluster).set(node.name, sums);
  return sums;
}

/** Pods that were not collected take room too, so only a complete listing can prove that there is some. */
function hasRoom(cluster: Cluster, pod: KubeObject, node: KubeObject, resource: string, amount: number): Truth {
  const allocatable = allocatableOf(node, resource);
  if (allocatable === undefined) return undefined;
  const own = nodeOf(cluster, pod) === node ? amount : 0;
  if ((committedOn(cluster, node).get(resource) ?? 0) - own + amount > allocatable + 1e-9) return false;
  return cluster.listing(Kinds.Pod) && pod.at('spec.containers').complete ? true : undefined;
}
