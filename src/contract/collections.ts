/** What a `Map`, a `WeakMap` and an `ObjectMap` have in common. */
export interface Store<Key, Value> {
  get(key: Key): Value | undefined;
  has(key: Key): boolean;
  set(key: Key, value: Value): unknown;
}

/** The stored value, which is worked out when it is first asked for. */
export function cached<Key, Value>(store: Store<Key, Value>, key: Key, derive: (key: Key) => Value): Value {
  const known = store.get(key);
  if (known !== undefined || store.has(key)) return known as Value;
  const value = derive(key);
  store.set(key, value);
  return value;
}

export function append<Key, Value>(index: Store<Key, Value[]>, key: Key, value: Value): void {
  const values = index.get(key);
  if (values) values.push(value);
  else index.set(key, [value]);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Key, Value>(values: Iterable<Value>, keyOf: (value: Value) => Key): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) append(groups, keyOf(value), value);
  return groups;
}

/** Keeps the first of each key. */
export function uniqueBy<Value>(values: Iterable<Value>, keyOf: (value: Value) => unknown): Value[] {
  const first = new Map<unknown, Value>();
  for (const value of values) {
    const key = keyOf(value);
    if (!first.has(key)) first.set(key, value);
  }
  return [...first.values()];
}

export const isDefined = <Value>(value: Value | undefined): value is Value => value !== undefined;

/** `1 pod`, `2 pods`. */
export const counted = (count: number, singular: string, plural = `${singular}s`): string =>
  `${count} ${count === 1 ? singular : plural}`;

/** `a, b, c and 4 more`. */
export function listed(names: readonly string[], most = 3): string {
  const shown = names.length > most + 1 ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1) ?? ''}` : shown.join();
}

export function mostCommon(values: readonly (string | undefined)[]): string | undefined {
  const alike = groupBy(values.filter(isDefined), (value) => value);
  return [...alike.values()].sort((a, b) => b.length - a.length)[0]?.[0];
}
