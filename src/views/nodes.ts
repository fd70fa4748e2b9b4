import { ref, type Cluster, type Condition, type KubeObject } from '../contract/index.ts';
import { Kinds } from '../kube/kinds.ts';
import { conditionOf, conditionsOf } from './conditions.ts';
import { nodeNameOf } from './pods.ts';
import { once } from './view.ts';

const PRESSURES = ['MemoryPressure', 'DiskPressure', 'PIDPressure'];
const NO_NETWORK = /NetworkPluginNotReady|network (is )?not ready|cni plugin not initialized|No CNI configuration/i;

export function nodeOf(cluster: Cluster, pod: KubeObject): KubeObject | undefined {
  const name = nodeNameOf(pod);
  return name ? cluster.get(ref(Kinds.Node, name)) : undefined;
}

/** The Ready condition of a node that is not Ready. */
export function outageOf(node: KubeObject): Condition | undefined {
  const ready = conditionOf(node, 'Ready');
  return ready?.status !== undefined && !ready.holds ? ready : undefined;
}

export const pressuresOn = (node: KubeObject): Condition[] =>
  conditionsOf(node).filter(({ type, holds }) => holds && PRESSURES.includes(type));

/** The condition that says that the node has no pod network. Those of a silent node are stale. */
export function networkOutageOf(node: KubeObject): Condition | undefined {
  const outage = outageOf(node);
  if (outage?.status === 'Unknown') return undefined;
  if (outage && NO_NETWORK.test(outage.message)) return outage;
  return conditionsOf(node).find(({ type, holds }) => holds && type === 'NetworkUnavailable');
}

export const isCordoned = (node: KubeObject): boolean => node.at('spec.unschedulable').boolean() === true;

/** As kubectl's ROLES column has it. */
export const hasRole = (node: KubeObject, role: string): boolean =>
  node.label(`node-role.kubernetes.io/${role}`).exists || node.label('kubernetes.io/role').string() === role;

export const isControlPlane = once((node: KubeObject): boolean =>
  ['master', 'control-plane'].some((role) => hasRole(node, role)),
);
