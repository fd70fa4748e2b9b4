import {
  focusOn,
  isKind,
  ref,
  type Citable,
  type Cluster,
  type KubeObject,
  type Problem,
} from '../../src/contract/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { conditionOf } from '../../src/views/conditions.ts';
import { faultsOf } from '../../src/views/operator-faults.ts';

export const operatorBehind = ({ object, detail }: Problem, cluster: Cluster): KubeObject | undefined =>
  isKind(object, Kinds.ClusterOperator) && !detail ? cluster.get(object) : undefined;

export const operatorNamed = (cluster: Cluster, name: string): KubeObject | undefined =>
  cluster.get(ref(Kinds.ClusterOperator, name));

/** One line of a message. Operators merge their controllers' conditions line by line, so each may have its own cause. */
export interface Report {
  readonly text: string;
  readonly evidence: Citable;
}

const MAX_LINES = 60;
const MAX_LENGTH = 4000;

/** What the operator says is wrong or, if it admits nothing, what it is waiting for. */
export function reportsOf(operator: KubeObject): Report[] {
  const faults = faultsOf(operator);
  const progressing = conditionOf(operator, 'Progressing');
  // A table shows one message, whichever condition it belongs to.
  const isSilent = faults.every(({ message }) => message === '');
  const conditions = isSilent && progressing?.holds ? [progressing] : faults;
  return conditions.flatMap((condition) =>
    condition.message
      .split('\n', MAX_LINES)
      .filter((line) => line.trim() !== '')
      .map((line) => ({ text: line.slice(0, MAX_LENGTH), evidence: condition })),
  );
}

export function findReport(reports: readonly Report[], pattern: RegExp): Citable | undefined {
  for (const { text, evidence } of reports) {
    const [match] = pattern.exec(text) ?? [];
    if (match) return focusOn(evidence, match);
  }
  return undefined;
}

/** Where the usual `openshift-<name>` and `openshift-<name>-operator` do not hold. */
const NAMESPACES: Record<string, readonly string[]> = {
  authentication: ['authentication', 'authentication-operator', 'oauth-apiserver'],
  baremetal: ['machine-api'],
  'cluster-autoscaler': ['machine-api'],
  'control-plane-machine-set': ['machine-api'],
  'csi-snapshot-controller': ['cluster-storage-operator'],
  ingress: ['ingress', 'ingress-operator', 'ingress-canary'],
  'machine-approver': ['cluster-machine-approver'],
  monitoring: ['monitoring', 'user-workload-monitoring'],
  network: ['network-operator', 'ovn-kubernetes', 'sdn', 'multus', 'network-node-identity', 'network-diagnostics'],
  'node-tuning': ['cluster-node-tuning-operator'],
  'openshift-controller-manager': ['controller-manager', 'controller-manager-operator', 'route-controller-manager'],
  'openshift-samples': ['cluster-samples-operator'],
  'operator-lifecycle-manager-catalog': ['operator-lifecycle-manager'],
  'operator-lifecycle-manager-packageserver': ['operator-lifecycle-manager'],
  storage: ['cluster-storage-operator', 'cluster-csi-drivers'],
};

/** Where an operator and its operands run, the operands first. `relatedObjects` would name others' namespaces too. */
export function namespacesOf({ name }: KubeObject): string[] {
  const stem = name.replace(/^openshift-/, '');
  const known = Object.hasOwn(NAMESPACES, name) ? NAMESPACES[name] : undefined;
  return (known ?? [stem, `${stem}-operator`]).map((suffix) => `openshift-${suffix}`);
}

/** These run one static pod on each control-plane node. */
export const STATIC_OPERATORS = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'];

export const DEFAULT_ROUTER = ref(Kinds.IngressController, 'default', 'openshift-ingress-operator');
