// The nodes that a pod was meant for.
import { cached, type Cluster, type KubeObject } from '../../../src/contract/index.ts';
import { Kinds } from '../../../src/kube/kinds.ts';
import { updatesOf } from '../../../src/views/drain-requests.ts';
import { drains } from '../../../src/views/drains.ts';
import { fitKeyOf, fitOf, type Fit } from '../../../src/views/fit/index.ts';
import { textAt, untoleratedTaints } from '../../../src/views/fit/placement.ts';
import { hasRole, isControlPlane, isCordoned } from '../../../src/views/nodes.ts';
import { view } from '../../../src/views/view.ts';

export const CONTROL_PLANE_TAINT = /^node-role\.kubernetes\.io\/(master|control-plane)$/;

export interface Standing {
  readonly node: KubeObject;
  readonly fit: Fit;
}

export interface Survey {
  readonly all: readonly Standing[];
  /** Those that the pod's selector and affinity admit, or may, less the reserved. */
  readonly candidates: readonly Standing[];
  /** Control-plane nodes that are closed on purpose to a pod which could run elsewhere. */
  readonly reserved: readonly Standing[];
}

/** Pods are explained in the order of their names, so those that are alike come together. */
const MAX_SURVEYS = 64;
const surveys = view(() => new Map<string, Survey>());

export function surveyOf(cluster: Cluster, pod: KubeObject): Survey {
  const known = surveys(cluster);
  if (known.size > MAX_SURVEYS) known.clear();
  return cached(known, fitKeyOf(cluster, pod), () => survey(cluster, pod));
}

function survey(cluster: Cluster, pod: KubeObject): Survey {
  const fitOn = fitOf(cluster, pod);
  const all = cluster.list(Kinds.Node).map((node) => ({ node, fit: fitOn(node) }));
  const selected = all.filter(({ fit }) => fit.selector !== false);
  const hasWorkers = selected.some(({ node, fit }) => !isControlPlane(node) && fit['volume-affinity'] !== false);
  const reserved = selected.filter(({ node }) => hasWorkers && isReserved(cluster, pod, node));
  return { all, reserved, candidates: selected.filter((one) => !reserved.includes(one)) };
}

/** Some installers keep pods off the control plane with a taint, and others with a cordon that stays. */
function isReserved(cluster: Cluster, pod: KubeObject, node: KubeObject): boolean {
  if (!isControlPlane(node)) return false;
  const taints = node.at('spec.taints').items();
  if (taints.some((taint) => CONTROL_PLANE_TAINT.test(textAt(taint, 'key'))))
    return pod.at('spec.tolerations').exists
      ? untoleratedTaints(pod, node).length > 0
      : pod.at('spec.tolerations').absent;
  const isInMaintenance =
    (drains(cluster).get(node.name)?.by ?? 'cordon') !== 'cordon' ||
    updatesOf(cluster, node).some(({ isUnderWay, isStuck }) => isUnderWay || isStuck);
  return isCordoned(node) && !hasRole(node, 'worker') && !isInMaintenance;
}
