import {
  isKind,
  problem,
  type Cluster,
  type KubeObject,
  type ObjectRef,
  type State,
} from '../../src/contract/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { conditionOf } from '../../src/views/conditions.ts';
import { controllerOf, type ControllerHealth } from '../../src/views/controllers/index.ts';
import { isFailing } from '../../src/views/health.ts';
import { isTerminating } from '../../src/views/pods.ts';
import { failureOf, isGeneric } from './failure.ts';

/** Whether linking to an object's `failing` state leads anywhere. */
export function isBroken(cluster: Cluster, target: ObjectRef): boolean {
  const object = cluster.get(target);
  if (object && isGeneric(object)) return failureOf(object) !== undefined;
  if (isKind(target, Kinds.PersistentVolumeClaim))
    return ['Pending', 'Lost'].includes(object?.at('status.phase').string() ?? '');
  if (object && isKind(object, Kinds.Job) && conditionOf(object, 'Failed')?.holds) return true;
  return isFailing(cluster, target) === true;
}

export const doorOf = (object: KubeObject) => problem(object, isTerminating(object) ? 'deletion-stuck' : 'failing');

const OUTAGES: Partial<Record<ControllerHealth, State>> = { failing: 'failing', stopped: 'stopped', gone: 'missing' };

/** The state to link to for a controller that does no work, if it does none. */
export function outageOf(cluster: Cluster, object: ObjectRef) {
  const { workload, health, confidence, evidence } = controllerOf(cluster, object);
  const state = OUTAGES[health];
  return workload && state ? { problem: problem(workload, state), confidence, evidence } : undefined;
}
