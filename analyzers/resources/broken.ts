import {
  isKind,
  kindKey,
  ref,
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
import { view } from '../../src/views/view.ts';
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

/** Whether its controller has yet to look at the current spec. */
export function lagsBehindSpec(object: KubeObject): boolean {
  const [seen, wanted] = [object.at('status.observedGeneration').number(), object.at('metadata.generation').number()];
  return seen !== undefined && wanted !== undefined && seen > 0 && seen < wanted;
}

const statusByKind = view(() => new Map<string, boolean>());

function getsStatus(cluster: Cluster, object: KubeObject): boolean {
  const kind = cluster.resolveKind(kindKey(object));
  if (!kind || !isGeneric(kind)) return false;
  const crd = cluster.get(ref(Kinds.CustomResourceDefinition, `${kind.plural}.${kind.group}`));
  // The CRD last, since its versions hold its whole schema.
  const answer =
    statusByKind(cluster).get(kindKey(kind)) ??
    (cluster.list(kind).some((one) => one.at('status').exists) ||
      (crd?.at('spec.versions').items() ?? []).some((version) => version.at('subresources.status').exists));
  statusByKind(cluster).set(kindKey(kind), answer);
  return answer;
}

/** Whether it lacks the status that others of its kind get. */
export const wasNeverSeen = (cluster: Cluster, object: KubeObject): boolean =>
  object.at('status').absent && getsStatus(cluster, object);
