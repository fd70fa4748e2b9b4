import type { ObjectRef } from './report.ts';

/** The core API group is `''` or left out. */
export interface GroupKind {
  readonly group?: string;
  readonly kind: string;
}

export function ref({ group, kind }: GroupKind, name: string, namespace?: string): ObjectRef {
  // Spelled out, because spreads are slow and this is called several times for every object.
  if (group) return namespace ? { group, kind, namespace, name } : { group, kind, name };
  return namespace ? { kind, namespace, name } : { kind, name };
}

/** The bare identity of anything that has one, as a report shows it. */
export function refOf(object: ObjectRef): ObjectRef {
  const bare = ref(object, object.name, object.namespace);
  return object.inferred ? { ...bare, inferred: true } : bare;
}

export const kindKey = ({ group, kind }: GroupKind): string => (group ? `${kind}.${group}` : kind);

/** `namespace/name`, or the name alone. */
export const qualifiedName = ({ namespace, name }: ObjectRef): string => (namespace ? `${namespace}/${name}` : name);

/** Unique within a cluster: `Deployment.apps/shop/web`. */
export const objectKey = (object: ObjectRef): string => `${kindKey(object)}/${qualifiedName(object)}`;

/** Stands for the name where any object of the kind would do. */
export const ANY_NAME = '*';

/** For sentences: `Deployment shop/web`. */
export const nameOf = (object: ObjectRef): string => `${object.kind} ${qualifiedName(object)}`;

export function isKind({ group = '', kind }: GroupKind, ...kinds: GroupKind[]): boolean {
  for (const other of kinds) if (other.kind === kind && (other.group ?? '') === group) return true;
  return false;
}

export const isSame = (a: ObjectRef, b: ObjectRef): boolean =>
  a.name === b.name && (a.namespace ?? '') === (b.namespace ?? '') && isKind(a, b);

/** Orders by code unit. `localeCompare` would make reports depend on the machine. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
