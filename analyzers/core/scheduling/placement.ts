import {
  disruptive,
  isDefined,
  kubectl,
  readOnly,
  reversible,
  uniqueBy,
  type KubeObject,
} from '../../../src/contract/index.ts';
import { Kinds } from '../../../src/kube/kinds.ts';
import type { Clause } from '../../../src/kube/scheduler-message.ts';
import { formatSelector } from '../../../src/kube/selectors.ts';
import { nodeAffinityOf, textAt, toleratesNode, untoleratedTaints } from '../../../src/views/fit/placement.ts';
import { requirementsAt, selectorAt } from '../../../src/views/selectors.ts';
import { changeTemplate } from '../../advice/workloads.ts';
import { CONTROL_PLANE_TAINT } from './candidates.ts';
import { eligibleNodes, type Judge } from './judge.ts';
import { areNodesShown, perSurvey } from './rejection.ts';

const mayHideMatch = ({ obstacle, subject = '' }: Clause) => obstacle === 'taint' && !CONTROL_PLANE_TAINT.test(subject);

const showAffinity = (pod: KubeObject) =>
  readOnly(
    'See its node affinity, which `describe` leaves out.',
    kubectl('get', pod, '-o', 'jsonpath={.spec.affinity}'),
  );

/** The labels that a pod asks for. If nodes have those that are shown, it is a hidden affinity that fails. */
function unmetBy(selected: readonly KubeObject[], pod: KubeObject): string {
  const terms = nodeAffinityOf(pod);
  if (terms.unknown && selected.length > 0) return '';
  const alternatives = terms.items().map((term) => formatSelector(requirementsAt(term.key('matchExpressions'))));
  return [formatSelector(selectorAt(pod.at('spec.nodeSelector')) ?? []), alternatives.filter(Boolean).join(' or ')]
    .filter(Boolean)
    .join(' and ');
}

const taintedNodes = perSurvey((rejection) =>
  eligibleNodes(rejection).filter((node) => toleratesNode(rejection.pod, node) === false),
);

export const selector: Judge = (rejection, clause) => {
  const { cluster, pod, clauses } = rejection;
  // Taints are tried first, so the nodes that have the labels may all have been turned down for one.
  const nodes = eligibleNodes(rejection);
  const tainted = taintedNodes(rejection);
  const verdict = tainted.length > 0 ? taint(rejection, clause) : undefined;
  if (verdict && nodeAffinityOf(pod).unknown && tainted.length < nodes.length)
    return {
      ...verdict,
      title: `${verdict.title}, or no node matches its affinity`,
      isOpen: true,
      fix: [showAffinity(pod), ...verdict.fix],
    };
  if (verdict) return verdict;
  const labels = pod.at('spec.nodeSelector');
  const wanted = unmetBy(nodes, pod);
  return {
    id: 'no-node-matches',
    title: wanted
      ? `no available node has the labels that it asks for (${wanted})`
      : 'no available node matches its node affinity or selector',
    statement: `no available node matches its node selector or affinity${wanted && `, ${wanted}`}`,
    evidence: [labels, nodeAffinityOf(pod)].filter((field) => field.exists),
    isOpen: clauses.some(mayHideMatch) && (labels.unknown || !areNodesShown(rejection)),
    fix: [
      ...(nodeAffinityOf(pod).unknown ? [showAffinity(pod)] : []),
      readOnly('Compare the labels that the nodes have.', kubectl('get', 'nodes', '--show-labels')),
      reversible('If the selector is right, put its labels on the nodes that are meant, or add such a node.'),
      ...changeTemplate(cluster, pod, 'Otherwise correct the selector'),
    ],
  };
};

/** Recent schedulers say `had untolerated taint(s)`, and leave out the key. */
const UNNAMED_TAINT = {
  id: 'taint-not-tolerated',
  title: 'the suitable nodes carry a taint that it does not tolerate',
  statement: "it does not tolerate the nodes' taints",
  evidence: [],
  isOpen: true,
  fix: [
    readOnly(
      'See which taints the nodes carry.',
      kubectl('get', 'nodes', '-o', 'custom-columns=NAME:.metadata.name,TAINTS:.spec.taints'),
    ),
    reversible(
      'Remove a taint that is left over. If the pod belongs on those nodes, give it a toleration for that key.',
    ),
  ],
};

/** The first of each key. */
const taintsInTheWay = perSurvey((rejection) =>
  uniqueBy(
    eligibleNodes(rejection).flatMap((node) => untoleratedTaints(rejection.pod, node)),
    (one) => textAt(one, 'key'),
  ),
);

export const taint: Judge = (rejection) => {
  const { cluster, pod, clauses } = rejection;
  const seen = taintsInTheWay(rejection);
  const named = clauses.filter(({ obstacle }) => obstacle === 'taint').map(({ subject }) => subject);
  const keys = [...seen.map((one) => textAt(one, 'key')), ...named].filter(isDefined);
  const key = keys.find((one) => !CONTROL_PLANE_TAINT.test(one)) ?? keys[0];
  if (!key)
    return areNodesShown(rejection) && cluster.list(Kinds.Node).every((node) => !node.at('spec.taints').unknown)
      ? undefined
      : UNNAMED_TAINT;
  // Such a taint only mirrors the state of a node that was not collected.
  if (key.startsWith('node.kubernetes.io/')) return undefined;
  const shared = { subject: key, evidence: seen.filter((one) => textAt(one, 'key') === key) };
  if (key === 'node.cloudprovider.kubernetes.io/uninitialized')
    return {
      ...shared,
      id: 'nodes-uninitialized',
      title: 'the cloud controller manager has not initialized the nodes',
      statement: `the nodes still carry the taint ${key}`,
      fix: [reversible('Install or repair the cloud controller manager, which removes this taint.')],
      avoid: [
        disruptive('Do not remove the taint by hand: the nodes would lack their provider ID, zone and addresses.'),
      ],
    };
  return {
    ...shared,
    id: 'taint-not-tolerated',
    title: CONTROL_PLANE_TAINT.test(key)
      ? 'the only suitable nodes are reserved for the control plane'
      : `the suitable nodes carry the taint ${key}`,
    statement: `it does not tolerate the taint ${key}`,
    fix: [
      reversible(
        CONTROL_PLANE_TAINT.test(key)
          ? 'Add a worker node, or see why none has joined. Remove the taint only in a cluster that is meant to have no workers.'
          : `Find out why the nodes carry ${key}. Remove it if it is left over, or add a node without it.`,
      ),
      ...changeTemplate(cluster, pod, `If the pod belongs on those nodes, add a toleration for ${key}`),
    ],
    avoid: [disruptive('Do not add a toleration without a key: the pod would also stay on nodes that have failed.')],
  };
};
