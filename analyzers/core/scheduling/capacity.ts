import {
  counted,
  disruptive,
  kubectl,
  nameOf,
  readOnly,
  reversible,
  type Cluster,
  type KubeObject,
} from '../../../src/contract/index.ts';
import { untoleratedTaints } from '../../../src/views/fit/placement.ts';
import { allocatableOf, occupantsOf, requestsOf, roomOn } from '../../../src/views/fit/resources.ts';
import { workloadOf } from '../../../src/views/owners.ts';
import { perObject } from '../../../src/views/view.ts';
import { changeTemplate } from '../../advice/workloads.ts';
import { ADD_NODES, eligibleNodes, type Judge } from './judge.ts';
import { perSurvey } from './rejection.ts';

const requestFields = (pod: KubeObject, resource: string) =>
  pod
    .at('spec.containers')
    .items()
    .map((container) => container.at('resources.requests').key(resource))
    .filter((request) => request.exists);

/** What each workload has reserved on a node. */
const holdingsOn = perObject((cluster, { name }) =>
  occupantsOf(cluster, name).map((pod) => ({ holder: nameOf(workloadOf(cluster, pod)), requests: requestsOf(pod) })),
);

/** The workload that has reserved more than half of what these nodes offer. */
function mainHolder(cluster: Cluster, nodes: readonly KubeObject[], resource: string): string | undefined {
  const offered = nodes.reduce((sum, node) => sum + (allocatableOf(node, resource) ?? Infinity), 0);
  const held = new Map<string, number>();
  for (const node of nodes)
    for (const { holder, requests } of holdingsOn(cluster, node))
      held.set(holder, (held.get(holder) ?? 0) + (requests.get(resource) ?? 0));
  return [...held].find(([, amount]) => amount > offered / 2)?.[0];
}

const shortageOf = perSurvey((rejection) => {
  const { cluster, pod, clauses } = rejection;
  const scarce = clauses
    .filter(({ obstacle }) => obstacle === 'capacity')
    .sort((a, b) => (b.nodes ?? 0) - (a.nodes ?? 0));
  const nodes = eligibleNodes(rejection).filter((node) => untoleratedTaints(pod, node).length === 0);
  const isLacking = ([name, amount]: [string, number]) =>
    nodes.some((node) => (roomOn(cluster, node, name) ?? Infinity) < amount);
  const resource = scarce[0]?.subject ?? [...requestsOf(pod)].find(isLacking)?.[0] ?? 'room';
  const request = requestsOf(pod).get(resource) ?? 0;
  const isTooLarge = nodes.every((node) => (allocatableOf(node, resource) ?? Infinity) < request);
  return { nodes, resource, isTooLarge, holder: isTooLarge ? undefined : mainHolder(cluster, nodes, resource) };
});

export const capacity: Judge = (rejection) => {
  const { cluster, pod } = rejection;
  const { nodes, resource, isTooLarge, holder } = shortageOf(rejection);
  const evidence = requestFields(pod, resource);
  const [first] = nodes;
  if (first && isTooLarge) {
    const isDevice = resource.includes('/');
    return {
      id: 'request-too-large',
      title: `it asks for more ${resource} than any node has`,
      statement: `it requests more ${resource} than any of its ${counted(nodes.length, 'possible node')} has, even when empty`,
      evidence: [...evidence, first.at('status.allocatable').key(resource)],
      fix: [
        reversible(
          isDevice
            ? `Check the device plug-in that should advertise ${resource}, or add a node that has it.`
            : 'If the request is meant, add a larger node.',
        ),
        ...changeTemplate(cluster, pod, `Otherwise lower the request for ${resource}`),
      ],
    };
  }
  const held = holder ? `, and ${holder} requests most of theirs` : '';
  return {
    id: 'cluster-full',
    subject: resource,
    title:
      resource === 'pods' ? 'the nodes run as many pods as they may' : `the nodes have too little ${resource} left`,
    statement:
      resource === 'pods' ? 'no node has a free pod slot' : `no node has enough unrequested ${resource}${held}`,
    evidence,
    fix: [
      readOnly(
        'See what holds the room, under "Allocated resources". Requests count, not use.',
        kubectl('describe', 'nodes'),
      ),
      ADD_NODES,
      disruptive('Or scale down, or lower the requests of, workloads that reserve more than they use.'),
      ...(evidence.length > 0
        ? changeTemplate(cluster, pod, `If the pod asks for more ${resource} than it needs, lower the request`)
        : []),
    ],
  };
};
