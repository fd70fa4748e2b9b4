import type { Citable } from '../contract/index.ts';

/** What one observation shows at one place of an object, be it from a document, a table row or `describe`. */
export interface Shown extends Citable {
  /** `nothing` says that there is no value here. `null` counts as nothing, as it does for the API. */
  readonly shape: 'map' | 'list' | 'scalar' | 'nothing';
  /** It has no keys or items besides `keys()`. */
  readonly closed: boolean;
  /** Closed all the way down. */
  readonly complete: boolean;
  readonly value: unknown;
  /** For a list, its indexes. */
  keys(): readonly string[];
  /** `undefined` when this observation does not say. */
  child(key: string): Shown | undefined;
}

/** Shown not to be there. It has no text of its own, so `place` is quoted for it. */
export class Nothing implements Shown {
  readonly shape = 'nothing';
  readonly closed = true;
  readonly complete = true;
  readonly value = undefined;

  constructor(private readonly place: Citable) {}

  keys() {
    return [];
  }

  child() {
    return this;
  }

  cite(focus?: string) {
    return this.place.cite(focus);
  }
}

/** A value that many places show alike, as one of them does. */
export class Requoted implements Shown {
  constructor(
    private readonly shared: Shown,
    private readonly place: Citable,
  ) {}

  get shape() {
    return this.shared.shape;
  }

  get closed() {
    return this.shared.closed;
  }

  get complete() {
    return this.shared.complete;
  }

  get value() {
    return this.shared.value;
  }

  keys() {
    return this.shared.keys();
  }

  child(key: string): Shown | undefined {
    const child = this.shared.child(key);
    return child && new Requoted(child, this.place);
  }

  cite(focus?: string) {
    return this.place.cite(focus);
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function shapeOf(value: unknown): Shown['shape'] {
  if (value === undefined || value === null) return 'nothing';
  if (Array.isArray(value)) return 'list';
  return isRecord(value) && !(value instanceof Ago) ? 'map' : 'scalar';
}

/** Stands for a timestamp that was printed as an age. */
export class Ago {
  constructor(readonly milliseconds: number) {}
}

const MOST_PATHS = 4096;
const splitPaths = new Map<string, readonly string[]>();

/** Of a dotted path. The same few are asked of every object. */
export function keysOf(path: string): readonly string[] {
  const known = splitPaths.get(path);
  if (known) return known;
  const keys = path.split('.');
  if (splitPaths.size < MOST_PATHS) splitPaths.set(path, keys);
  return keys;
}
