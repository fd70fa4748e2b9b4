import type { Citable, Evidence } from '../contract/index.ts';
import { Nothing, shapeOf, type Shown } from './shown.ts';

/** Dotted, or as a list where a key has dots of its own. */
type Path = string | readonly string[];

/** A partial object, drawn field by field from a table row or `describe`. What is not drawn is unknown. */
export class Sketch implements Shown {
  shape: Shown['shape'] = 'map';
  closed = false;
  private scalar: unknown;
  private readonly children = new Map<string, Sketch>();

  constructor(private place: Citable) {}

  /** The sketch at `path`, made if need be. `place` is quoted for it and for whatever is drawn below it. */
  at(path: Path, place?: Citable): Sketch {
    const [key, ...rest] = typeof path === 'string' ? path.split('.') : path;
    if (key === undefined) {
      this.place = place ?? this.place;
      return this;
    }
    const child = this.children.get(key) ?? new Sketch(place ?? this.place);
    this.children.set(key, child);
    if (this.shape !== 'list') this.shape = 'map';
    return child.at(rest, place);
  }

  /** This is the whole value at `path`. `null` says that there is none; `undefined` says nothing. */
  set(path: Path, value: unknown, place?: Citable): this {
    if (value !== undefined) this.at(path, place).fill(value);
    return this;
  }

  /** Adds an item to the list at `path` and gives it back to be drawn. */
  append(path: Path, place?: Citable): Sketch {
    const list = this.at(path);
    list.shape = 'list';
    return list.at([String(list.children.size)], place);
  }

  /** The map or list at `path` has no keys or items besides those drawn, though each may itself be partial. */
  close(path: Path = []): this {
    const node = this.at(path);
    node.closed = true;
    if (node.shape !== 'scalar' && node.children.size === 0) node.shape = 'nothing';
    return this;
  }

  get complete(): boolean {
    return this.closed && [...this.children.values()].every((child) => child.complete);
  }

  get value(): unknown {
    if (this.shape === 'list') return [...this.children.values()].map((child) => child.value);
    if (this.shape !== 'map') return this.scalar;
    const present = [...this.children].filter(([, child]) => child.shape !== 'nothing');
    return Object.fromEntries(present.map(([key, child]) => [key, child.value]));
  }

  keys(): string[] {
    return [...this.children.keys()];
  }

  child(key: string): Shown | undefined {
    return this.children.get(key) ?? (this.closed ? new Nothing(this) : undefined);
  }

  cite(focus?: string): Evidence {
    return this.place.cite(focus);
  }

  private fill(value: unknown): void {
    this.children.clear();
    this.shape = shapeOf(value);
    this.closed = true;
    this.scalar = this.shape === 'scalar' ? value : undefined;
    if (this.shape === 'map' || this.shape === 'list') {
      for (const [key, child] of Object.entries(value as object)) this.set([key], child);
    }
  }
}
