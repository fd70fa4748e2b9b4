import {
  because,
  cause,
  deadEnd,
  defineAnalyzer,
  focusOn,
  gap,
  kubectl,
  problem,
  readOnly,
  ref,
  reversible,
  type Cluster,
  type Finding,
} from '../../../src/contract/index.ts';
import { Kinds } from '../../../src/kube/kinds.ts';
import type { Clause } from '../../../src/kube/scheduler-message.ts';
import { workloadOf } from '../../../src/views/owners.ts';
import { downSchedulers } from '../../../src/views/static-pods.ts';
import { collectKinds, describe } from '../../advice/collect.ts';
import { changeTemplate, watchPods } from '../../advice/workloads.ts';
import { closestMiss } from './closest-miss.ts';
import { followDevicePlugin } from './devices.ts';
import { followNodeProvider } from './node-providers.ts';
import { wantedNodes } from './nodes-out.analyzer.ts';
import { nodeByNode } from './refusals.ts';
import { areNodesShown, onRejection, type Rejection } from './rejection.ts';
import { JUDGES } from './verdicts.ts';

export const noFit = defineAnalyzer({
  id: 'scheduling/no-fit',
  summary: 'A pod is Pending because no node meets its selector, tolerations, requests, ports or affinity.',
  description:
    "Evaluates the scheduler's filters on each node, reads its message, and names what keeps the pod off the nodes " +
    'that came closest. A control-plane node that is cordoned or tainted on purpose is no candidate. A pod that no ' +
    'scheduler has tried points at the scheduler.',
  causes: {
    'scheduling/no-node-matches': 'No available node has the labels that a pod asks for.',
    'scheduling/taint-not-tolerated': 'The suitable nodes carry a taint that a pod does not tolerate.',
    'scheduling/nodes-uninitialized':
      'The cloud controller manager has not initialized the nodes, so they keep its taint.',
    'scheduling/request-too-large': 'A pod asks for more of a resource than any node has.',
    'scheduling/cluster-full': 'The nodes have too little of a resource left for a pod.',
    'scheduling/host-port-taken': "A pod's host port is taken on every suitable node.",
    'scheduling/volume-elsewhere': "No node that can reach a pod's volume will take the pod.",
    'scheduling/anti-affinity': 'Anti-affinity keeps a pod off every node that is left.',
    'scheduling/pod-affinity': 'No available node runs the pods that a pod must be beside.',
    'scheduling/topology-spread': 'A topology spread constraint leaves a pod no node.',
    'scheduling/devices-not-allocated': "No node has free devices for a pod's ResourceClaims.",
    'scheduling/claim-in-use': "Another pod uses a pod's ReadWriteOncePod claim.",
    'scheduling/volume-limit': 'The nodes cannot attach any more volumes.',
    'scheduling/no-scheduler': 'A pod waits for a scheduler that does not answer.',
    'scheduling/unexplained': 'A pod stays Pending, and the input does not show why.',
  },

  kinds: [Kinds.Pod],
  explain: {
    unschedulable: onRejection(function* (rejection) {
      const { cluster, problem: pending, pod, subject, said } = rejection;
      const askScheduler = describe(pod, "Read the scheduler's reason, under Events.");
      if (!said) yield* [gap(pending, askScheduler), ...findScheduler(rejection)];
      if (!rejection.isUntried && wantedNodes(rejection).length === 0) yield* judge(rejection);
      yield deadEnd(pending, {
        id: 'scheduling/unexplained',
        subject,
        title: puzzleOf(rejection),
        statement: 'is Pending without a node',
        evidence: [said ?? pod.at('status.phase')],
        collect: [askScheduler, collectNodes(cluster)],
      });
    }),
  },
});

const DEFAULT_SCHEDULER = 'default-scheduler';

const isOutOfService = ({ obstacle, subject }: Clause) =>
  obstacle === 'cordon' || subject?.startsWith('node.kubernetes.io/');

function puzzleOf({ pod, said, clauses }: Rejection): string {
  if (!said) return `pod ${pod.name} is Pending, and the scheduler's reason was not collected`;
  const out = clauses.find(isOutOfService);
  const reason = out && `: nodes are out of service (${out.subject ?? 'cordoned'})`;
  return `no node will take pod ${pod.name}${reason ?? ''}`;
}

const collectNodes = (cluster: Cluster) =>
  collectKinds(cluster, [Kinds.Node], undefined, 'See the state, labels, taints and size of the nodes.');

function* judge(rejection: Rejection): Generator<Finding> {
  const { cluster, problem: pending, pod, subject, said, clauses } = rejection;
  const deeper = said && (followDevicePlugin(rejection) ?? followNodeProvider(rejection));
  if (deeper) {
    yield deeper;
    return;
  }
  const clause = closestMiss(rejection);
  const verdict = clause && JUDGES[clause.obstacle]?.(rejection, clause);
  if (!clause || !verdict) return;
  yield* nodeByNode(rejection);
  // A node that is out of service, and was not collected, might have taken it.
  const isOpen = verdict.isOpen === true || !clause.text || (clauses.some(isOutOfService) && !areNodesShown(rejection));
  yield cause(pending, {
    ...verdict,
    id: `scheduling/${verdict.id}`,
    subject: verdict.subject ?? subject,
    title: verdict.subject
      ? verdict.title
      : `${workloadOf(cluster, pod).name} cannot be scheduled, as ${verdict.title}`,
    evidence: [said && clause.text ? focusOn(said, clause.text) : said, ...verdict.evidence],
    confidence: isOpen ? 'likely' : 'proven',
    fix: [...verdict.fix, watchPods(pod, 'the pod gets a node')],
    collect: isOpen ? [describe(pod), collectNodes(cluster)] : [],
  });
}

function* findScheduler({ cluster, problem: pending, pod, isUntried }: Rejection): Generator<Finding> {
  const field = pod.at('spec.schedulerName');
  const name = field.string() ?? DEFAULT_SCHEDULER;
  const claim = { statement: 'no scheduler has looked at it', confidence: 'likely' } as const;
  const evidence = [name === DEFAULT_SCHEDULER ? pod.at('status.phase') : field];
  for (const scheduler of name === DEFAULT_SCHEDULER ? downSchedulers(cluster) : [])
    yield because(pending, problem(scheduler, 'failing'), { ...claim, evidence });
  if (!isUntried) return;
  const repair =
    name === DEFAULT_SCHEDULER
      ? [
          readOnly(
            'See whether the pod names a scheduler of its own.',
            kubectl('get', pod, '-o', 'jsonpath={.spec.schedulerName}'),
          ),
          readOnly(
            'If not, see when kube-scheduler last renewed its lease. A running one does so every few seconds.',
            kubectl('get', ref(Kinds.Lease, 'kube-scheduler', 'kube-system'), '-o', 'yaml'),
          ),
          reversible('Start or repair kube-scheduler, a static pod or a unit on the control-plane nodes.'),
        ]
      : [
          reversible(`Install or repair the scheduler ${name}.`),
          ...changeTemplate(cluster, pod, 'Or remove schedulerName'),
        ];
  yield cause(pending, {
    id: 'scheduling/no-scheduler',
    subject: name,
    title: `it waits for the scheduler${name === DEFAULT_SCHEDULER ? '' : ` ${name}`}, which does not answer`,
    ...claim,
    evidence,
    fix: [...repair, watchPods(pod, 'the pod gets a node')],
  });
}
