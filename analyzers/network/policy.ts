import {
  because,
  cause,
  defineAnalyzer,
  isKind,
  kubectl,
  nameOf,
  problem,
  readOnly,
  reversible,
  type Citable,
  type Cluster,
  type KubeObject,
  type ObjectRef,
  type Problem,
} from '../../src/contract/index.ts';
import { isAddress } from '../../src/kube/addresses.ts';
import { isError, parseApiErrors, type ApiError } from '../../src/kube/api-errors/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { judge, type Connection, type Direction, type Party } from '../../src/kube/network-policy.ts';
import { callFailuresOf } from '../../src/views/call-failures.ts';
import { complaintSignatures } from '../../src/views/complaints.ts';
import { conditionOf } from '../../src/views/conditions.ts';
import { failedCallsThrough, gatesOf } from '../../src/views/gates.ts';
import { isReady } from '../../src/views/pods.ts';
import { backendsOf, serviceAt } from '../../src/views/services.ts';
import { backUp } from '../advice/change.ts';
import { clusterDns } from './cluster-dns.ts';
import { partyOf, policiesOf, portBehind, type ReadPolicy } from './policy-model.ts';

export const policy = defineAnalyzer({
  id: 'network/policy',
  summary: 'A NetworkPolicy shuts out a caller that is failing.',
  description:
    'When a failing pod, or the API server at a webhook, times out on a ready Service, on DNS or on an address, it ' +
    'evaluates egress at the caller and ingress at every ready backend. Policies alone raise nothing.',
  signatures: complaintSignatures,

  explain: {
    *any(failing, cluster) {
      if (policiesOf(cluster).length === 0) return;
      for (const { to, connections, evidence } of [...callsOfPod(cluster, failing), ...callsOfGate(cluster, failing)]) {
        const block = blockOf(cluster, connections);
        if (!block) continue;
        const { object } = block.policy;
        const isSure = connections[0]?.from.pod && cluster.listing(Kinds.NetworkPolicy, object.namespace);
        yield because(failing, problem(object, 'misconfigured', block.direction), {
          statement: `gets no answer from ${to}, and no policy allows that connection`,
          evidence: [evidence],
          confidence: isSure ? 'proven' : 'likely',
          rank: 'product',
        });
        return;
      }
    },

    *misconfigured(misconfigured, cluster) {
      const { object, detail: direction } = misconfigured;
      if (!isKind(object, Kinds.NetworkPolicy) || !direction) return;
      const rules = cluster.get(object)?.at(`spec.${direction}`);
      const way = direction === 'ingress' ? 'into' : 'out of';
      yield cause(misconfigured, {
        id: 'network/policy-blocks',
        subject: nameOf(object),
        title: `${nameOf(object)} blocks the connection`,
        statement: rules?.exists
          ? `limits traffic ${way} its pods to rules that do not cover this connection`
          : `denies all traffic ${way} its pods that no other policy allows`,
        evidence: [
          rules?.exists ? rules : cluster.get(object)?.at('spec.policyTypes'),
          cluster.get(object)?.at('spec.podSelector'),
        ],
        fix: [
          backUp(object),
          reversible(
            `Add an ${direction} rule for just this peer and port. Use the pod's port, not the Service's` +
              (direction === 'egress' ? ', and allow DNS over both UDP and TCP.' : '.'),
            kubectl('edit', object),
          ),
          readOnly('Check that the caller connects.'),
        ],
        avoid: [reversible('Do not delete the policy: its pods could be left open to everything.')],
      });
    },
  },
});

interface Call {
  readonly to: string;
  /** One for each place where the call could have arrived. */
  readonly connections: readonly Connection[];
  readonly evidence: Citable;
}

const isDropped = ({ how }: ApiError<'unreachable'>) => how === 'timeout' || how === 'no-route';

function connectionsTo(cluster: Cluster, from: Party, service: ObjectRef, port?: number, protocol = 'TCP') {
  return backendsOf(cluster, service)
    .pods.filter(isReady)
    .map((pod) => ({ from, to: partyOf(cluster, pod), protocol, ...portBehind(cluster.get(service), port, pod) }));
}

/** Where the name servers were not collected, only the port and that they are in another namespace are known. */
function lookupsFrom(cluster: Cluster, from: Party): Connection[] {
  const servers = clusterDns(cluster);
  const known = servers ? connectionsTo(cluster, from, servers.service, 53, 'UDP') : [];
  const unknown = () => undefined;
  const to = { pod: { namespace: '', label: unknown, namespaceLabel: unknown } };
  return known.length > 0 ? known : [53, 5353].map((port) => ({ from, to, protocol: 'UDP', port }));
}

function callsOfPod(cluster: Cluster, failing: Problem): Call[] {
  const pod = isKind(failing.object, Kinds.Pod) ? cluster.get(failing.object) : undefined;
  if (!pod) return [];
  return callFailuresOf(cluster, failing, 'unreachable').flatMap(({ error, evidence }) => {
    const from = partyOf(cluster, pod);
    if (error.how === 'dns-failure') return { to: 'cluster DNS', connections: lookupsFrom(cluster, from), evidence };
    return isDropped(error) ? { ...destinationOf(cluster, pod, error), evidence } : [];
  });
}

function destinationOf(cluster: Cluster, pod: KubeObject, { host, ip, port }: ApiError<'unreachable'>) {
  const from = partyOf(cluster, pod);
  const service = serviceAt(cluster, host, pod.namespace) ?? (ip ? serviceAt(cluster, ip) : undefined);
  const isApiServer = service?.name === 'kubernetes' && service.namespace === 'default';
  if (service && !isApiServer) return { to: nameOf(service), connections: connectionsTo(cluster, from, service, port) };
  // The API server's real address and port are not the Service's.
  const outside = isApiServer ? { to: {} } : { to: { ip: isAddress(host) ? host : ip }, port };
  return { to: isApiServer ? 'the API server' : host, connections: [{ from, protocol: 'TCP', ...outside }] };
}

function callsOfGate(cluster: Cluster, { object, state }: Problem): Call[] {
  const owner = state === 'failing' ? cluster.get(object) : undefined;
  return (owner ? gatesOf(owner) : []).flatMap((gate) => {
    const available = conditionOf(gate.owner, 'Available');
    const reports = [
      ...(available ? [{ errors: parseApiErrors(available.message), evidence: available }] : []),
      ...failedCallsThrough(cluster, gate).map(({ error, evidence }) => ({ errors: error.causes, evidence })),
    ];
    const report = reports.find(({ errors }) => errors.filter(isError('unreachable')).some(isDropped));
    if (!report || !gate.service) return [];
    const port = gate.client.at('service.port').number() ?? 443;
    const connections = connectionsTo(cluster, {}, gate.service, port);
    return { to: nameOf(gate.service), connections, evidence: report.evidence };
  });
}

/** The policy to change, if every one of the connections is denied in one direction. */
function blockOf(cluster: Cluster, connections: readonly Connection[]) {
  for (const direction of ['egress', 'ingress'] as const) {
    const verdicts = connections.map((connection) => judge(policiesOf(cluster), direction, connection));
    const [first] = verdicts;
    if (!first || verdicts.some(({ isAllowed }) => isAllowed !== false)) continue;
    const [policy] = first.isolating.toSorted((a, b) => nearness(b, direction) - nearness(a, direction));
    if (policy) return { direction, policy };
  }
  return undefined;
}

/** A policy written for these very pods was meant to let the call through. Otherwise the blanket denial is what bites. */
function nearness(policy: ReadPolicy, direction: Direction): number {
  const hasRules = (policy[direction] ?? []).length > 0;
  return hasRules ? (policy.pods.length > 0 ? 2 : 0) : 1;
}
