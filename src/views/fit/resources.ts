// What pods take up on a node: requests and host ports.
import type { Cluster, Field, KubeObject } from '../../contract/index.ts';
import { Kinds } from '../../kube/kinds.ts';
import { parseQuantity } from '../../kube/quantities.ts';
import { all, type Truth } from '../../kube/truth.ts';
import { isFinished, nodeNameOf, podsOn } from '../pods.ts';
import { once, perObject } from '../view.ts';
import { textAt } from './placement.ts';

const isSidecar = (container: Field) => textAt(container, 'restartPolicy') === 'Always';

/** What the scheduler sets aside for a pod, by resource, including its place among the node's `pods`. */
export const requestsOf = once((pod: KubeObject): ReadonlyMap<string, number> => {
  const containers = pod.at('spec.containers').items();
  const inits = pod.at('spec.initContainers').items();
  const requests = (owner: Field) => owner.at('resources.requests');
  const [whole, overhead] = [requests(pod.at('spec')), pod.at('spec.overhead')];

  function total(resource: string): number {
    const amountIn = (amounts: Field) => parseQuantity(amounts.key(resource).value);
    const sum = (some: readonly Field[]) => some.reduce((sum, one) => sum + (amountIn(requests(one)) ?? 0), 0);
    // An init container runs beside the sidecars that precede it.
    const peaks = inits.map((init, index) => sum([init, ...inits.slice(0, index).filter(isSidecar)]));
    const own = amountIn(whole) ?? Math.max(sum([...containers, ...inits.filter(isSidecar)]), ...peaks);
    return own + (amountIn(overhead) ?? 0);
  }
  const resources = [...[...containers, ...inits].map(requests), whole, overhead].flatMap((amounts) =>
    amounts.entries().map(([resource]) => [resource, total(resource)] as const),
  );
  return new Map([['pods', 1], ...resources.filter(([, amount]) => amount > 0)]);
});

const allocatables = once((node: KubeObject) => {
  const amounts = node.at('status.allocatable');
  const named = new Map(amounts.entries().map(([resource, { value }]) => [resource, parseQuantity(value)]));
  return { named, others: amounts.exists && amounts.closed ? 0 : undefined };
});

export function allocatableOf(node: KubeObject, resource: string): number | undefined {
  const { named, others } = allocatables(node);
  return named.has(resource) ? named.get(resource) : others;
}

export const occupantsOf = (cluster: Cluster, node: string): KubeObject[] =>
  podsOn(cluster, node).filter((pod) => !isFinished(pod));

const committedOn = perObject((cluster, node) => {
  const sums = new Map<string, number>();
  for (const pod of occupantsOf(cluster, node.name))
    for (const [resource, amount] of requestsOf(pod)) sums.set(resource, (sums.get(resource) ?? 0) + amount);
  return sums;
});

/** At most: pods that were not collected take room too. */
export function roomOn(cluster: Cluster, node: KubeObject, resource: string): number | undefined {
  const allocatable = allocatableOf(node, resource);
  return allocatable && allocatable - (committedOn(cluster, node).get(resource) ?? 0);
}

/** Sums of tenths are not exact. */
const ROUNDING = 1e-9;

export function capacityFilter(cluster: Cluster, pod: KubeObject): (node: KubeObject) => Truth {
  const isShown = cluster.listing(Kinds.Pod) !== undefined && pod.at('spec.containers').complete;
  const [requests, own] = [[...requestsOf(pod)], nodeNameOf(pod)];
  return (node) =>
    all(
      requests.map(([resource, amount]) => {
        const room = roomOn(cluster, node, resource);
        if (room === undefined) return undefined;
        const needed = own === node.name ? 0 : amount;
        return needed <= room + ROUNDING && (isShown || undefined);
      }),
    );
}

export const hostPortsOf = once((pod: KubeObject): Field[] =>
  [...pod.at('spec.containers').items(), ...pod.at('spec.initContainers').items().filter(isSidecar)]
    .flatMap((container) => container.key('ports').items())
    .filter((port) => port.key('hostPort').number()),
);

function collide(a: Field, b: Field): boolean {
  const socketOf = (port: Field) => `${String(port.key('hostPort').value)}/${textAt(port, 'protocol') || 'TCP'}`;
  const addresses = [a, b].map((port) => textAt(port, 'hostIP') || '0.0.0.0');
  return socketOf(a) === socketOf(b) && (addresses.includes('0.0.0.0') || addresses[0] === addresses[1]);
}

/** The pod's host ports that others hold on a node. */
export const portConflictsOn = (cluster: Cluster, pod: KubeObject, node: string) =>
  hostPortsOf(pod).flatMap((port) =>
    occupantsOf(cluster, node)
      .filter((holder) => holder !== pod && hostPortsOf(holder).some((held) => collide(port, held)))
      .map((holder) => ({ port, holder })),
  );

export function portFilter(cluster: Cluster, pod: KubeObject): (node: KubeObject) => Truth {
  const isShown = hostPortsOf(pod).length > 0 ? cluster.listing(Kinds.Pod) : pod.at('spec.containers').exists;
  return (node) => portConflictsOn(cluster, pod, node.name).length === 0 && (isShown ? true : undefined);
}
