import type { Field, KubeObject } from '../contract/index.ts';
import { matchesSelector, type Selector } from '../kube/selectors.ts';
import type { Truth } from '../kube/truth.ts';

/**
 * Reads a label selector, or the plain map that Services and `nodeSelector` use. Gives `undefined` when there is none
 * or it was not shown: what a missing selector means differs by kind, so ask `field.absent`.
 */
export function selectorAt(field: Field): Selector | undefined {
  if (!field.exists) return undefined;
  const isStructured = field.key('matchLabels').exists || field.key('matchExpressions').exists;
  const labels = (isStructured ? field.key('matchLabels') : field).entries();
  return [
    ...labels.map(([key, { value }]) => ({ key, operator: 'In', values: [String(value)] })),
    ...requirementsAt(field.key('matchExpressions')),
  ];
}

export const requirementsAt = (expressions: Field): Selector =>
  expressions.items().map((item) => ({
    key: item.key('key').string() ?? '',
    operator: item.key('operator').string() ?? '',
    values: item.key('values').strings() ?? [],
  }));

/** Whether the labels at `labels`, such as a pod template's, match. */
export function selectsLabels(selector: Selector, labels: Field): Truth {
  return matchesSelector(selector, (key) => {
    const label = labels.key(key);
    return label.unknown ? undefined : label.absent ? null : String(label.value);
  });
}

export const selects = (selector: Selector, object: KubeObject): Truth =>
  selectsLabels(selector, object.at('metadata.labels'));
