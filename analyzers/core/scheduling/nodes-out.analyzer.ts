import { because, defineAnalyzer, problem, type KubeObject, type State } from '../../../src/contract/index.ts';
import { Kinds } from '../../../src/kube/kinds.ts';
import type { Clause } from '../../../src/kube/scheduler-message.ts';
import { all } from '../../../src/kube/truth.ts';
import { drains } from '../../../src/views/drains.ts';
import { toleratesNode } from '../../../src/views/fit/placement.ts';
import { allocatableOf, requestsOf } from '../../../src/views/fit/resources.ts';
import { isCordoned, networkOutageOf, outageOf, pressuresOn } from '../../../src/views/nodes.ts';
import { once } from '../../../src/views/view.ts';
import { onRejection, perSurvey, type Rejection } from './rejection.ts';

/** One node coming back is enough, so a pod need not be tied to hundreds. */
const MAX_NODES = 5;

interface Absence {
  readonly state: State;
  readonly words: string;
  readonly applies: (node: KubeObject) => unknown;
  /** The taints by which the scheduler knows of it. */
  readonly taint: RegExp;
}

const ABSENCES: readonly Absence[] = [
  { state: 'failing', words: 'is not Ready', applies: outageOf, taint: /\/(not-ready|unreachable|unschedulable)$/ },
  { state: 'cordoned', words: 'is cordoned', applies: isCordoned, taint: /\/unschedulable$/ },
  {
    state: 'under-pressure',
    words: 'is short of resources',
    applies: (node) => pressuresOn(node)[0],
    taint: /-pressure$/,
  },
  { state: 'no-network', words: 'has no pod network', applies: networkOutageOf, taint: /\/network-unavailable$/ },
];

export const nodesOut = defineAnalyzer({
  id: 'scheduling/nodes-out',
  summary: 'A pod is Pending because the nodes that would take it are cordoned, not Ready or under pressure.',
  description:
    "Tries the pod's selector, tolerations, anti-affinity, volumes and size on each node that is out of service. " +
    'A node that would have turned the pod down anyway is not blamed, nor a control-plane node that is closed on purpose.',

  kinds: [Kinds.Pod],
  explain: {
    unschedulable: onRejection(function* (rejection) {
      for (const { node, absence, fits } of likeliestNodes(rejection)) {
        yield because(rejection.problem, problem(node, absence.state), {
          statement: `node ${node.name} could take it, but ${absence.words}`,
          evidence: [rejection.said ?? rejection.pod.at('status.phase')],
          confidence: fits && rejection.said ? 'proven' : 'likely',
        });
      }
    }),
  },
});

/** Where a table hides what the pod needs, it more likely came from a node that was emptied than from one still draining. */
function likeliestNodes(rejection: Rejection) {
  const wanted = wantedNodes(rejection);
  const likeliest = wanted.filter(
    ({ node, fits }) => fits ?? !drains(rejection.cluster).get(node.name)?.blockers.length,
  );
  return likeliest.length > 0 ? likeliest : wanted;
}

const absenceOf = once((node: KubeObject) => ABSENCES.find(({ applies }) => applies(node)));

function mentions({ obstacle, subject }: Clause, { taint }: Absence): boolean {
  if (obstacle === 'cordon') return taint.test('/unschedulable');
  return obstacle === 'taint' && (subject === undefined || taint.test(subject));
}

/** The nodes that are out of service and would otherwise take the pod. */
export const wantedNodes = (rejection: Rejection) => (rejection.isUntried ? [] : absentNodesFor(rejection));

const absentNodesFor = perSurvey(({ pod, said, clauses, survey }) => {
  const requests = [...requestsOf(pod)];
  return survey.candidates
    .flatMap(({ node, fit }) => {
      const absence = absenceOf(node);
      if (!absence || (said && !clauses.some((clause) => mentions(clause, absence)))) return [];
      // What runs on it now is leaving or lost, so its size counts and its free room does not.
      const isLargeEnough = requests.every(
        ([resource, amount]) => amount <= (allocatableOf(node, resource) ?? Infinity),
      );
      const rules = [fit.selector, fit['volume-affinity'], fit.affinity, fit['anti-affinity']];
      const fits = all([...rules, toleratesNode(pod, node), isLargeEnough]);
      return fits === false ? [] : { node, absence, fits };
    })
    .slice(0, MAX_NODES);
});
