import type { Field, KubeObject } from '../../../contract/index.ts';
import { AGE, at, count, NONE, ratio, show, UNKNOWN, type Columns } from '../cells.ts';

const MOST_TARGETS = 2;

/** `cpu: 12%/80%`. The status lists the current values in the order of the spec. */
function target(metric: Field, status: Field | undefined): string {
  const key = show(metric.key('type')).replace(/^./, (first) => first.toLowerCase());
  const [source, current] = [metric.key(key), status?.key(key).key('current')];
  const measure = ['averageUtilization', 'averageValue'].find((one) => source.key('target').key(one).exists) ?? 'value';
  const amount = (side: Field | undefined) =>
    side?.key(measure).exists ? show(side.key(measure)) + (measure === 'averageUtilization' ? '%' : '') : UNKNOWN;
  const resource = source.key('name').string();
  const isAverage = measure === 'averageValue' && (key === 'object' || key === 'external');
  return `${resource ? `${resource}: ` : ''}${amount(current)}/${amount(source.key('target'))}${isAverage ? ' (avg)' : ''}`;
}

function targets(autoscaler: KubeObject): string {
  const percent = (path: string) => (autoscaler.at(path).exists ? `${show(autoscaler.at(path))}%` : UNKNOWN);
  if (autoscaler.at('spec.targetCPUUtilizationPercentage').exists)
    return `cpu: ${percent('status.currentCPUUtilizationPercentage')}/${percent('spec.targetCPUUtilizationPercentage')}`;

  const metrics = autoscaler.at('spec.metrics');
  if (metrics.unknown) return UNKNOWN;
  const statuses = autoscaler.at('status.currentMetrics').items();
  const all = metrics.items().map((metric, index) => target(metric, statuses[index]));
  const more = all.length > MOST_TARGETS ? ` + ${all.length - MOST_TARGETS} more...` : '';
  return all.slice(0, MOST_TARGETS).join(', ') + more || NONE;
}

export const AUTOSCALER: Columns = {
  columns: {
    REFERENCE: ratio(at('spec.scaleTargetRef.kind'), at('spec.scaleTargetRef.name')),
    TARGETS: targets,
    MINPODS: at('spec.minReplicas'),
    MAXPODS: at('spec.maxReplicas'),
    REPLICAS: count('status.currentReplicas'),
    AGE,
  },
};
