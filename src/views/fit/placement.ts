// What a pod and a node say of each other, whatever else runs there.
import type { Field, KubeObject } from '../../contract/index.ts';
import { shortName } from '../../kube/names.ts';
import { matchesSelector, type Selector } from '../../kube/selectors.ts';
import { all, any, type Truth } from '../../kube/truth.ts';
import { isCordoned } from '../nodes.ts';
import { requirementsAt, selectorAt, selects } from '../selectors.ts';
import { once } from '../view.ts';

export const nodeAffinityOf = (pod: KubeObject): Field =>
  pod.at('spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms');

/** Whether a node has the labels that the pod's selector and node affinity ask for. */
export function selectorFilter(pod: KubeObject): (node: KubeObject) => Truth {
  const labels = pod.at('spec.nodeSelector');
  const selector = labels.unknown ? undefined : (selectorAt(labels) ?? []);
  const terms = nodeAffinityOf(pod);
  return (node) => all([selector && selects(selector, node), matchesTerms(terms, node)]);
}

/** Whether a node meets any of the `nodeSelectorTerms` of a pod or a volume. */
export function matchesTerms(terms: Field, node: KubeObject): Truth {
  if (!terms.exists) return terms.absent ? true : undefined;
  return any(
    terms
      .items()
      // An empty term matches no node.
      .filter((term) => term.at('matchExpressions.0').exists || term.at('matchFields.0').exists)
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

export const textAt = (field: Field, key: string): string => field.key(key).string() ?? '';

const tolerationsOf = once((pod: KubeObject) => pod.at('spec.tolerations').items());

function tolerates(pod: KubeObject, taint: (key: string) => string): boolean {
  return tolerationsOf(pod).some((toleration) => {
    const agrees = (key: string) => ['', taint(key)].includes(textAt(toleration, key));
    const takesValue = textAt(toleration, 'operator') === 'Exists' || textAt(toleration, 'value') === taint('value');
    return agrees('key') && agrees('effect') && takesValue;
  });
}

/** Every Pending pod asks this of every node. */
const restrictionsOf = once((node: KubeObject) => {
  const taints = node.at('spec.taints');
  const hard = taints.items().filter((taint) => textAt(taint, 'effect') !== 'PreferNoSchedule');
  return { isCordoned: isCordoned(node), areTaintsShown: !taints.unknown, taints: hard };
});

const refusingTaints = (pod: KubeObject, node: KubeObject) =>
  restrictionsOf(node).taints.filter((taint) => !tolerates(pod, (key) => textAt(taint, key)));

/** The taints that keep the pod off, other than those which only mirror a cordon or a condition. */
export const untoleratedTaints = (pod: KubeObject, node: KubeObject): Field[] =>
  refusingTaints(pod, node).filter((taint) => !textAt(taint, 'key').startsWith('node.kubernetes.io/'));

function passes(pod: KubeObject, node: KubeObject, taints: readonly Field[]): Truth {
  if (!restrictionsOf(node).areTaintsShown) return undefined;
  return taints.length === 0 || (pod.at('spec.tolerations').unknown ? undefined : false);
}

export const passesTaints = (pod: KubeObject, node: KubeObject): Truth => passes(pod, node, refusingTaints(pod, node));

/** As `passesTaints`, were the node in service. */
export const toleratesNode = (pod: KubeObject, node: KubeObject): Truth =>
  passes(pod, node, untoleratedTaints(pod, node));

const CORDON: Record<string, string> = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };

export const passesCordon = (pod: KubeObject, node: KubeObject): boolean =>
  !restrictionsOf(node).isCordoned || tolerates(pod, (key) => CORDON[key] ?? '');
