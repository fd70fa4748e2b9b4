import type { Citable, Field, KubeObject, ObjectRef } from '../contract/index.ts';

const nothing = () => undefined;

/** Stands in for an object of which the input gives only the name: every field is unknown, and cites the mention. */
export function unseenObject(identity: ObjectRef, mention: Citable): KubeObject {
  const cite = (focus?: string) => mention.cite(focus);
  const field: Field = {
    exists: false,
    absent: false,
    unknown: true,
    closed: false,
    complete: false,
    value: undefined,
    at: () => field,
    key: () => field,
    items: () => [],
    entries: () => [],
    string: nothing,
    number: nothing,
    boolean: nothing,
    strings: nothing,
    stringMap: nothing,
    time: nothing,
    age: nothing,
    isYoungerThan: () => false,
    cite,
  };
  const any = () => field;
  return {
    ...identity,
    group: identity.group ?? '',
    root: field,
    earlier: [],
    at: any,
    label: any,
    annotation: any,
    cite,
  };
}
