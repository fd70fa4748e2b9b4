import { objectKey, type Cluster, type ObjectRef } from '../contract/index.ts';
import { view } from './view.ts';

/** A join that is worked out once for each object that it is asked about. */
export function perObject<Value extends object>(derive: (cluster: Cluster, object: ObjectRef) => Value) {
  const known = view(() => new Map<string, Value>());
  return (cluster: Cluster, object: ObjectRef): Value => {
    const key = objectKey(object);
    const value = known(cluster).get(key) ?? derive(cluster, object);
    known(cluster).set(key, value);
    return value;
  };
}
