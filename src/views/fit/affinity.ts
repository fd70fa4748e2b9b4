// Required affinity and anti-affinity between pods.
import { ref, type Cluster, type Field, type KubeObject } from '../../contract/index.ts';
import { Kinds } from '../../kube/kinds.ts';
import { matchesSelector, type Selector } from '../../kube/selectors.ts';
import { all, not, type Truth } from '../../kube/truth.ts';
import { nodeOf } from '../nodes.ts';
import { isFinished, nodeNameOf } from '../pods.ts';
import { selectorAt, selects } from '../selectors.ts';
import { once, view } from '../view.ts';
import { textAt } from './placement.ts';

const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const ANTI_AFFINITY = `spec.affinity.podAntiAffinity.${REQUIRED}`;

export const antiAffinityOf = (pod: KubeObject): Field => pod.at(ANTI_AFFINITY);
export const podAffinityOf = (pod: KubeObject): Field => pod.at(`spec.affinity.podAffinity.${REQUIRED}`);

interface Term {
  readonly topology: string;
  readonly selector: Selector | undefined;
  readonly namespaces: readonly (string | undefined)[];
  readonly namespaceSelector: Selector | undefined;
}

const termsAt = (terms: Field, { namespace }: KubeObject): Term[] =>
  terms.items().map((term) => {
    const named = term.key('namespaces').strings() ?? [];
    const namespaceSelector = selectorAt(term.key('namespaceSelector'));
    return {
      topology: textAt(term, 'topologyKey'),
      selector: selectorAt(term.key('labelSelector')),
      namespaces: named.length > 0 || namespaceSelector ? named : [namespace],
      namespaceSelector,
    };
  });

const repulsionsOf = once((pod: KubeObject) => termsAt(antiAffinityOf(pod), pod));

function covers(cluster: Cluster, { selector, namespaces, namespaceSelector }: Term, pod: KubeObject): boolean {
  const isInScope = (scope: Selector) => {
    const namespace = cluster.get(ref(Kinds.Namespace, pod.namespace ?? ''));
    return namespace ? selects(scope, namespace) : matchesSelector(scope, () => undefined);
  };
  const isNear = namespaces.includes(pod.namespace) || (namespaceSelector && isInScope(namespaceSelector));
  return Boolean(isNear && selector && selects(selector, pod));
}

const isPlaced = (pod: KubeObject) => nodeNameOf(pod) !== undefined && !isFinished(pod);

const repellers = view((cluster) => cluster.having(ANTI_AFFINITY).filter(isPlaced));

function podsUnder(cluster: Cluster, term: Term, except: KubeObject): KubeObject[] {
  const scopes = term.namespaceSelector ? [undefined] : term.namespaces;
  return scopes
    .flatMap((namespace) => cluster.list(Kinds.Pod, namespace))
    .filter((other) => other !== except && isPlaced(other) && covers(cluster, term, other));
}

/** Whether a node shares a host, zone or other domain with one of these pods. */
function nearTo(cluster: Cluster, { topology }: Term, pods: readonly KubeObject[]): (node: KubeObject) => Truth {
  const domains = new Set(pods.map((pod) => nodeOf(cluster, pod)?.label(topology).string()));
  return (node) => {
    const domain = node.label(topology);
    return domain.exists ? domains.has(domain.string()) : domain.absent ? false : undefined;
  };
}

/** Each rule, its own or another pod's, that keeps the pod away from others that run. */
export function repulsionsAround(cluster: Cluster, pod: KubeObject): { term: Term; pods: KubeObject[] }[] {
  const own = repulsionsOf(pod).map((term) => ({ term, pods: podsUnder(cluster, term, pod) }));
  const foreign = repellers(cluster).flatMap((other) =>
    repulsionsOf(other)
      .filter((term) => other !== pod && covers(cluster, term, pod))
      .map((term) => ({ term, pods: [other] })),
  );
  return [...own, ...foreign];
}

function attraction(cluster: Cluster, pod: KubeObject): (node: KubeObject) => Truth {
  const terms = termsAt(podAffinityOf(pod), pod);
  const [first] = terms;
  const byDefault = podAffinityOf(pod).unknown ? undefined : true;
  if (!first) return () => byDefault;
  // One pod must meet every term.
  const meetsAll = (other: KubeObject) => terms.every((term) => covers(cluster, term, other));
  const isInDomain = (other: KubeObject) =>
    terms.some(({ topology }) => nodeOf(cluster, other)?.label(topology).exists);
  const partners = podsUnder(cluster, first, pod).filter(meetsAll);
  // The first of a group that attracts itself may go anywhere.
  const isFirst = !partners.some(isInDomain) && meetsAll(pod);
  const isListed = cluster.listing(Kinds.Pod) !== undefined;
  const filters = terms.map((term) => {
    const isNear = nearTo(cluster, term, partners);
    return (node: KubeObject): Truth => {
      if (node.label(term.topology).absent) return false;
      return isFirst || (isListed ? isNear(node) : isNear(node) === true || undefined);
    };
  });
  return (node) => all(filters.map((passes) => passes(node)));
}

export function affinityFilters(cluster: Cluster, pod: KubeObject) {
  const repulsions = repulsionsAround(cluster, pod).map(({ term, pods }) => nearTo(cluster, term, pods));
  const isShown = antiAffinityOf(pod).unknown ? undefined : true;
  return {
    affinity: attraction(cluster, pod),
    antiAffinity: (node: KubeObject): Truth => all([isShown, ...repulsions.map((isNear) => not(isNear(node)))]),
  };
}
