import type { Cluster } from '../contract/index.ts';

/** A join that is worked out once for each cluster, however many analyzers ask for it. */
export function view<Value>(derive: (cluster: Cluster) => Value): (cluster: Cluster) => Value {
  const known = new WeakMap<Cluster, { value: Value }>();
  return (cluster) => {
    const entry = known.get(cluster) ?? { value: derive(cluster) };
    known.set(cluster, entry);
    return entry.value;
  };
}
