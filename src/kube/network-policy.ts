import { isInRange } from './addresses.ts';
import { matchesSelector, type LabelReader, type Selector } from './selectors.ts';
import { all, any, not, type Truth } from './truth.ts';

export type Direction = 'ingress' | 'egress';

/** One end of a connection. */
export interface Party {
  /** Left out for an address outside the cluster. */
  readonly pod?: { readonly namespace?: string; readonly label: LabelReader; readonly namespaceLabel: LabelReader };
  readonly ip?: string;
}

export interface Connection {
  readonly from: Party;
  readonly to: Party;
  readonly protocol: string;
  /** The pod's own port: policies apply after a Service has been resolved. */
  readonly port?: number;
  /** `null` if the pod gives that port no name. */
  readonly portName?: string | null;
}

export interface Peer {
  readonly pods?: Selector;
  readonly namespaces?: Selector;
  readonly block?: { readonly cidr: string; readonly except: readonly string[] };
}

export interface PortRule {
  readonly protocol: string;
  readonly port?: number | string;
  readonly endPort?: number;
}

/** An empty list of peers or ports allows all of them. */
export interface PolicyRule {
  readonly peers: readonly Peer[];
  readonly ports: readonly PortRule[];
}

/** A direction that the policy does not govern is left out. One without rules allows nothing. */
export interface Policy extends Partial<Record<Direction, readonly PolicyRule[]>> {
  readonly namespace: string;
  readonly pods: Selector;
}

export interface Verdict<Type extends Policy> {
  readonly isAllowed: Truth;
  /** The policies that isolate the pod in this direction. */
  readonly isolating: readonly Type[];
}

/** Policies only add up: once one selects a pod, a connection needs a rule in any of those that do. */
export function judge<Type extends Policy>(
  policies: readonly Type[],
  direction: Direction,
  connection: Connection,
): Verdict<Type> {
  const { pod } = direction === 'ingress' ? connection.to : connection.from;
  const other = direction === 'ingress' ? connection.from : connection.to;
  if (!pod) return { isAllowed: true, isolating: [] };
  const governing = policies.filter((policy) => policy.namespace === pod.namespace && policy[direction]);
  const selected = governing.map((policy) => matchesSelector(policy.pods, pod.label));
  const allows = ({ peers, ports }: PolicyRule) =>
    all([
      peers.length === 0 || any(peers.map((peer) => admits(peer, other, pod.namespace ?? ''))),
      ports.length === 0 || any(ports.map((port) => opens(port, connection))),
    ]);
  const grants = governing.map((policy, index) => all([selected[index], any((policy[direction] ?? []).map(allows))]));
  return { isAllowed: any([not(any(selected)), ...grants]), isolating: governing.filter((_, at) => selected[at]) };
}

function admits({ pods, namespaces, block }: Peer, { pod, ip }: Party, ownNamespace: string): Truth {
  if (block) {
    if (ip === undefined) return undefined;
    const isInside = isInRange(ip, block.cidr) && !block.except.some((range) => isInRange(ip, range));
    // Network plug-ins differ on whether a range can cover a pod.
    return isInside && pod ? undefined : isInside;
  }
  // OpenShift's plug-ins let these namespace labels stand for the hosts' own network.
  if (!pod) return namespaces?.some(({ key }) => key.includes('policy-group')) ? undefined : false;
  const isLocal = pod.namespace === undefined ? undefined : pod.namespace === ownNamespace;
  const isInNamespace = namespaces ? matchesSelector(namespaces, pod.namespaceLabel) : isLocal;
  return all([isInNamespace, matchesSelector(pods ?? [], pod.label)]);
}

function opens(rule: PortRule, { protocol, port, portName }: Connection): Truth {
  if (rule.protocol !== protocol) return false;
  if (rule.port === undefined) return true;
  if (typeof rule.port === 'string') return portName === undefined ? undefined : portName === rule.port;
  return port === undefined ? undefined : port >= rule.port && port <= (rule.endPort ?? rule.port);
}
