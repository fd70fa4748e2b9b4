import { cached, ObjectMap, problemKey, type Cluster, type ObjectRef, type Problem } from '../contract/index.ts';

/** A value that is worked out once for each owner, such as a cluster, an object or a log. */
export function once<Owner extends object, Value>(derive: (owner: Owner) => Value): (owner: Owner) => Value {
  const known = new WeakMap<Owner, Value>();
  return (owner) => cached(known, owner, derive);
}

/** A join that is worked out once for each cluster, however many analyzers ask for it. */
export const view = <Value>(derive: (cluster: Cluster) => Value): ((cluster: Cluster) => Value) => once(derive);

export function perObject<Value>(derive: (cluster: Cluster, object: ObjectRef) => Value): typeof derive {
  const known = view(() => new ObjectMap<Value>());
  return (cluster, object) => cached(known(cluster), object, () => derive(cluster, object));
}

export function perProblem<Value>(derive: (cluster: Cluster, problem: Problem) => Value): typeof derive {
  const known = view(() => new Map<string, Value>());
  return (cluster, problem) => cached(known(cluster), problemKey(problem), () => derive(cluster, problem));
}
