import { isKind, type Citable, type KubeObject } from '../../src/contract/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { conditionOf } from '../../src/views/conditions.ts';
import { replicasOf } from '../../src/views/health.ts';
import { isWorkload } from '../../src/views/owners.ts';
import { troublesOf } from '../../src/views/pod-troubles.ts';
import { isReady } from '../../src/views/pods.ts';

/** What one look at an object shows in one respect. */
export interface Reading {
  readonly isFaulty: boolean;
  readonly evidence: Citable;
}

export interface Respect {
  /** Follows the object's name. */
  readonly fault: string;
  /** `undefined` when the object does not show it. */
  readonly read: (object: KubeObject) => Reading | undefined;
}

const condition = (type: string, badStatus: boolean, fault: string): Respect => ({
  fault,
  read(object) {
    const shown = isKind(object, Kinds.Pod) || isWorkload(object) ? undefined : conditionOf(object, type);
    return shown?.status === undefined ? undefined : { isFaulty: shown.holds !== !badStatus, evidence: shown };
  },
});

const word = (path: string, bad: RegExp, fault: string): Respect => ({
  fault,
  read(object) {
    const field = object.at(path);
    const value = isKind(object, Kinds.Pod) ? undefined : field.string();
    return value === undefined ? undefined : { isFaulty: bad.test(value), evidence: field };
  },
});

function readPod(pod: KubeObject): Reading | undefined {
  if (!isKind(pod, Kinds.Pod)) return undefined;
  const [trouble] = troublesOf(pod);
  if (trouble) return { isFaulty: true, evidence: trouble.evidence.find(Boolean) ?? pod };
  const works = isReady(pod) === true || pod.at('status.phase').string() === 'Succeeded';
  return works ? { isFaulty: false, evidence: pod } : undefined;
}

function readReplicas(workload: KubeObject): Reading | undefined {
  const { wanted, ready } = isWorkload(workload) ? replicasOf(workload) : {};
  return wanted && ready !== undefined ? { isFaulty: ready < wanted, evidence: workload } : undefined;
}

function readCordon(node: KubeObject): Reading | undefined {
  const cordon = node.at('spec.unschedulable');
  return isKind(node, Kinds.Node) && !cordon.unknown
    ? { isFaulty: cordon.boolean() === true, evidence: cordon }
    : undefined;
}

export const RESPECTS: readonly Respect[] = [
  { fault: 'did not work', read: readPod },
  { fault: 'was short of ready pods', read: readReplicas },
  condition('Ready', false, 'was not ready'),
  condition('Available', false, 'was not available'),
  condition('Degraded', true, 'was degraded'),
  condition('Failing', true, 'was failing'),
  { fault: 'was cordoned', read: readCordon },
  word('status.phase', /^(?:Pending|Failed|Lost|Error)$/, 'was pending or had failed'),
  word('status.health.status', /^(?:Degraded|Missing)$/, 'was not healthy'),
  word('status.ceph.health', /^HEALTH_(?:WARN|ERR)$/, 'was not healthy'),
];
