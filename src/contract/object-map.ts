import type { ObjectRef } from './report.ts';

type Level<Value> = Map<string, Value>;

function below<Value>(level: Level<Level<Value>>, key: string): Level<Value> {
  let next = level.get(key);
  if (!next) level.set(key, (next = new Map<string, Value>()));
  return next;
}

/** A map by an object's identity. One by `objectKey` builds and hashes a new string at every look-up. */
export class ObjectMap<Value> {
  private readonly groups: Level<Level<Level<Level<Value>>>> = new Map();

  get({ group = '', kind, namespace = '', name }: ObjectRef): Value | undefined {
    return this.groups.get(group)?.get(kind)?.get(namespace)?.get(name);
  }

  has({ group = '', kind, namespace = '', name }: ObjectRef): boolean {
    return this.groups.get(group)?.get(kind)?.get(namespace)?.has(name) ?? false;
  }

  set({ group = '', kind, namespace = '', name }: ObjectRef, value: Value): void {
    below(below(below(this.groups, group), kind), namespace).set(name, value);
  }

  /** Kind by kind, and within a kind namespace by namespace. */
  *values(): Generator<Value> {
    for (const kinds of this.groups.values())
      for (const namespaces of kinds.values()) for (const names of namespaces.values()) yield* names.values();
  }
}
