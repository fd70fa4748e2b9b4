import { objectKey, ref, type Cluster, type KubeObject, type ObjectRef } from '../../contract/index.ts';
import { Kinds } from '../../kube/kinds.ts';
import { deletedAt, isDeleting, isFreshDeletion } from '../deletions.ts';
import { isStuck } from '../drain-progress.ts';
import { drains } from '../drains.ts';
import { machineDrains } from '../machine-drains.ts';
import { view } from '../view.ts';
import { argoWaits } from './argocd.ts';
import { builtInWaits } from './built-in.ts';
import { clusterApiWaits } from './cluster-api.ts';
import { hypershiftWaits } from './hypershift.ts';
import { rookWaits } from './rook.ts';
import type { Wait } from './wait.ts';

export type { Wait } from './wait.ts';

const knownWaits = view(() => new Map<string, readonly Wait[]>());

/** What the deletion of an object waits for: by its product's order of things, or else by Kubernetes' own. */
export function waitsOf(cluster: Cluster, target: ObjectRef): readonly Wait[] {
  const object = cluster.get(target);
  if (!object) return [];
  const waits = knownWaits(cluster).get(objectKey(object)) ?? findWaits(cluster, object);
  knownWaits(cluster).set(objectKey(object), waits);
  return waits;
}

function findWaits(cluster: Cluster, object: KubeObject): Wait[] {
  const waits = [hypershiftWaits, clusterApiWaits, argoWaits, rookWaits].flatMap((find) => find(cluster, object));
  return waits.length > 0 ? waits : builtInWaits(cluster, object);
}

const steadilyDraining = view((cluster) => {
  const isSteady = (node: string) => {
    const drain = drains(cluster).get(node);
    return drain !== undefined && !isStuck(cluster, drain);
  };
  return new Set(
    machineDrains(cluster).flatMap(({ machine, node, isStated }) =>
      isStated && isSteady(node) ? [objectKey(machine)] : [],
    ),
  );
});

/** A table does not say since when an object terminates, but the deletion of its namespace may. */
function goesWithFreshNamespace(cluster: Cluster, object: KubeObject): boolean {
  const namespace = cluster.get(ref(Kinds.Namespace, object.namespace ?? ''));
  return (
    deletedAt(object).age() === undefined &&
    namespace !== undefined &&
    isDeleting(namespace) === true &&
    isFreshDeletion(namespace)
  );
}

/** No real chain of deletions is longer, and a forged one must not exhaust the stack. */
const MAX_DEPTH = 20;
const knownProgress = view(() => new Map<string, boolean>());

/** Whether a deletion has only just begun or is steadily draining a node, or waits only for others that are so. */
export function isProgressing(cluster: Cluster, target: ObjectRef, depth = 0): boolean {
  const object = cluster.get(target);
  if (!object || depth > MAX_DEPTH) return false;
  if (
    isFreshDeletion(object) ||
    goesWithFreshNamespace(cluster, object) ||
    steadilyDraining(cluster).has(objectKey(object))
  )
    return true;
  const known = knownProgress(cluster);
  const key = objectKey(object);
  if (!known.has(key)) {
    // What waits for itself makes no progress.
    known.set(key, false);
    const waits = waitsOf(cluster, object);
    const isMoving = ({ on, state }: Wait) => state === 'deletion-stuck' && isProgressing(cluster, on, depth + 1);
    known.set(key, waits.length > 0 && waits.every(isMoving));
  }
  return known.get(key) === true;
}
