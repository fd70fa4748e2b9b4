import type { Evidence, ObjectRef } from './report.ts';

/** Anything that stands somewhere in the input. Analyzers hand these over; only the reported ones are looked up. */
export interface Citable {
  /** `focus` is text to keep in view when the quotation has to be cut. */
  cite(focus?: string): Evidence;
}

/** A moment, which the input may give as a timestamp or, in a table, only as an age. */
export interface Moment {
  /** Milliseconds since the epoch. */
  time(): number | undefined;
  /** Milliseconds before the capture. When the capture time is only a lower bound, so is this. */
  age(): number | undefined;
  /** True only when the input proves it, so that a doubt never earns a grace period. */
  isYoungerThan(milliseconds: number): boolean;
}

/**
 * A place in an object. It holds a value, is `absent`, or is `unknown` because the input did not show it.
 * The typed readers give `undefined` for the last two, and for a value of another type.
 * Citing a field without a value quotes its nearest ancestor.
 */
export interface Field extends Citable, Moment {
  readonly exists: boolean;
  readonly absent: boolean;
  readonly unknown: boolean;
  /** A list has no further items, a map no further keys, though each of them may be partial. */
  readonly closed: boolean;
  /** Nothing at or below this field is hidden. */
  readonly complete: boolean;
  readonly value: unknown;

  /** Descends a dotted path such as `status.conditions.0.type`. */
  at(path: string): Field;
  /** Descends one key, which may contain dots. */
  key(key: string): Field;
  /** The items that were shown. Check `closed` before concluding anything from what is not among them. */
  items(): Field[];
  entries(): [key: string, field: Field][];

  string(): string | undefined;
  number(): number | undefined;
  boolean(): boolean | undefined;
  /** `[]` when absent, `undefined` when unknown. */
  strings(): string[] | undefined;
  /** `{}` when absent, `undefined` unless closed. */
  stringMap(): Record<string, string> | undefined;
}

/** Everything that the input shows of one object, merged. Citing it quotes its name. */
export interface KubeObject extends ObjectRef, Citable {
  readonly group: string;
  readonly root: Field;
  /** The object as it stood after each earlier observation, oldest first. */
  readonly earlier: readonly KubeObject[];
  at(path: string): Field;
  label(key: string): Field;
  annotation(key: string): Field;
}

/** An event of either API group. As a `Moment` it is the last occurrence; citing it quotes its message. */
export interface KubeEvent extends Citable, Moment {
  readonly about: ObjectRef;
  /** The container that the event is about, if it names one. */
  readonly container?: string;
  readonly isWarning: boolean;
  readonly reason: string;
  readonly message: string;
  readonly count: number;
  readonly first: Moment;
  readonly object: KubeObject;
}
