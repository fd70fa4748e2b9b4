import type { KubeObject } from '../contract/index.ts';
import { conditionOf, type Condition } from './conditions.ts';

/**
 * Available=False and Degraded=True of an OpenShift operator or its configuration, the worse first. Their messages
 * print healthy sub-conditions too, so only the status counts.
 */
export function faultsOf(operator: KubeObject): Condition[] {
  const [available, degraded] = [conditionOf(operator, 'Available'), conditionOf(operator, 'Degraded')];
  return [...(available?.holds === false ? [available] : []), ...(degraded?.holds ? [degraded] : [])];
}
