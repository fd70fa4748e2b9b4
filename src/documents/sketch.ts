import type { Citable, Evidence } from '../contract/index.ts';
import { watchMemory } from '../memory.ts';
import { keysOf, Nothing, shapeOf, type Shown } from './shown.ts';

/** Dotted, or as a list where a key has dots of its own. */
type Path = string | readonly string[];

const stepsOf = (path: Path) => (typeof path === 'string' ? keysOf(path) : path);

/** Children are kept in plain objects, which take a third of a Map's memory, and have no inherited keys. */
const NO_CHILDREN = Object.create(null) as Record<string, Shown>;

/** A partial object, drawn field by field from a table row or `describe`. What is not drawn is unknown. */
export class Sketch implements Shown {
  shape: Shown['shape'] = 'map';
  closed = false;
  private scalar: unknown;
  private children = NO_CHILDREN;
  private size = 0;

  constructor(private place: Citable) {
    watchMemory();
  }

  /** The sketch at `path`, made if need be. What is made quotes `place`, or else what this sketch quotes. */
  at(path: Path, place?: Citable): Sketch {
    const node = stepsOf(path).reduce<Sketch>((parent, key) => parent.own(key, place ?? this.place), this);
    node.place = place ?? node.place;
    return node;
  }

  /** This is the whole value at `path`. `null` says that there is none; `undefined` says nothing. */
  set(path: Path, value: unknown, place?: Citable): this {
    if (value !== undefined) this.at(path, place).fill(value);
    return this;
  }

  /** There is a value at `path`, but not which: a row says Terminating without saying since when. */
  mark(path: Path): this {
    Object.assign(this.at(path), { shape: 'scalar', scalar: undefined, closed: true });
    return this;
  }

  /** There is nothing at those of these paths that have not been drawn. */
  lacks(...paths: string[]): this {
    for (const path of paths) {
      const drawn = stepsOf(path).reduce<Shown | undefined>((parent, key) => parent?.child(key), this);
      if (!drawn) this.set(path, null);
    }
    return this;
  }

  /** Puts a part of a document at `path`. */
  graft(path: Path, part: Shown): this {
    const keys = stepsOf(path);
    this.at(keys.slice(0, -1), part).put(keys.at(-1) ?? '', part);
    return this;
  }

  /** Adds an item to the list at `path` and gives it back to be drawn. */
  append(path: Path, place?: Citable): Sketch {
    const list = this.at(path);
    list.shape = 'list';
    return list.at([String(list.size)], place ?? this.place);
  }

  /** The items that have been drawn, if this is a list. */
  items(): Sketch[] {
    return this.shape === 'list' ? Object.values(this.children).filter((item) => item instanceof Sketch) : [];
  }

  /** The map or list at `path` has no keys or items besides those drawn, though each may itself be partial. */
  close(path: Path = []): this {
    const node = this.at(path);
    node.closed = true;
    if (node.shape !== 'scalar' && node.size === 0) node.shape = 'nothing';
    return this;
  }

  /** Whatever `draw` adds to this sketch quotes `place`. */
  quoting(place: Citable, draw: () => void): void {
    const own = this.place;
    this.place = place;
    draw();
    this.place = own;
  }

  get complete(): boolean {
    return this.closed && Object.values(this.children).every((child) => child.complete);
  }

  get value(): unknown {
    if (this.shape === 'list') return Object.values(this.children).map((child) => child.value);
    if (this.shape !== 'map') return this.scalar;
    const present = Object.entries(this.children).filter(([, child]) => child.shape !== 'nothing');
    return Object.fromEntries(present.map(([key, child]) => [key, child.value]));
  }

  keys(): string[] {
    return Object.keys(this.children);
  }

  child(key: string): Shown | undefined {
    return this.children[key] ?? (this.closed ? new Nothing(this) : undefined);
  }

  cite(focus?: string): Evidence {
    return this.place.cite(focus);
  }

  private own(key: string, place: Citable): Sketch {
    const known = this.children[key];
    if (known instanceof Sketch) return known;
    // Whatever said that there is nothing here has been overruled.
    if (this.shape !== 'list' && this.shape !== 'map') Object.assign(this, { shape: 'map', closed: false });
    const child = new Sketch(place);
    this.put(key, child);
    return child;
  }

  private put(key: string, child: Shown): void {
    if (this.size === 0) this.children = Object.create(NO_CHILDREN) as Record<string, Shown>;
    if (!this.children[key]) this.size++;
    this.children[key] = child;
  }

  private fill(value: unknown): void {
    this.children = NO_CHILDREN;
    this.size = 0;
    this.shape = shapeOf(value);
    this.closed = true;
    this.scalar = this.shape === 'scalar' ? value : undefined;
    if (this.shape === 'map' || this.shape === 'list') {
      for (const [key, child] of Object.entries(value as object)) this.set([key], child);
    }
  }
}
