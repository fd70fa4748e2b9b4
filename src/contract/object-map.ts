import { cached } from './collections.ts';
import type { ObjectRef } from './report.ts';

type Level<Value> = Map<string, Value>;

const below = <Value>(level: Level<Level<Value>>, key: string) => cached(level, key, () => new Map<string, Value>());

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
