import { isDefined, type Citable, type Evidence, type Field } from '../contract/index.ts';
import { keysOf, type Shown } from '../documents/index.ts';
import { ClockedMoment, instantOf, type Clock, type Instant } from './clock.ts';
import { itemsOf, mergeItems, stillRelevant } from './layers.ts';

const UNSHOWN: readonly Shown[] = [];

/** One place of an object, seen through its observations: the newest that says anything about it decides. */
export class LayeredField extends ClockedMoment implements Field {
  /** Newest first. Older ones are kept only while they can fill in what the newer leave open. */
  private readonly layers: readonly Shown[];

  constructor(
    layers: readonly Shown[],
    clock: Clock,
    /** What is quoted where no observation shows the place. */
    private readonly parent: Citable,
  ) {
    super(clock);
    this.layers = layers.length > 1 ? stillRelevant(layers) : layers;
  }

  get exists(): boolean {
    return !this.unknown && !this.absent;
  }

  get absent(): boolean {
    return this.layers[0]?.shape === 'nothing';
  }

  get unknown(): boolean {
    return this.layers.length === 0;
  }

  get complete(): boolean {
    return this.layers.some((layer) => layer.complete);
  }

  get closed(): boolean {
    return this.layers.some((layer) => layer.closed);
  }

  get value(): unknown {
    const [newest] = this.layers;
    if (this.layers.length < 2) return newest?.value;
    if (newest?.shape === 'scalar') return this.scalar();
    if (newest?.shape === 'list') return this.items().map((item) => item.value);
    return Object.fromEntries(this.entries().map(([key, field]) => [key, field.value]));
  }

  at(path: string): Field {
    const only = this.layers[0];
    if (!only || this.layers.length > 1) return keysOf(path).reduce<Field>((field, key) => field.key(key), this);
    // With one observation, as nearly always, the places on the way need no fields of their own.
    let place = only;
    for (const key of keysOf(path)) {
      const child = place.child(key);
      if (!child) return new LayeredField(UNSHOWN, this.clock, place);
      place = child;
    }
    return this.below([place]);
  }

  key(key: string): Field {
    const { layers } = this;
    if (layers.length === 1) {
      const child = layers[0]?.child(key);
      return this.below(child ? [child] : UNSHOWN);
    }
    if (layers[0]?.shape === 'list') return this.items()[Number(key)] ?? this.below(UNSHOWN);
    return this.below(layers.map((layer) => layer.child(key)).filter(isDefined));
  }

  items(): Field[] {
    const [newest] = this.layers;
    if (newest?.shape !== 'list') return [];
    if (this.layers.length === 1) return itemsOf(newest).map((item) => this.below([item]));
    const lists = this.layers.filter((layer) => layer.shape === 'list');
    return mergeItems(lists).map((layers) => this.below(layers));
  }

  entries(): [string, Field][] {
    const keys = new Set(this.layers.flatMap((layer) => (layer.shape === 'map' ? layer.keys() : [])));
    return [...keys].map((key): [string, Field] => [key, this.key(key)]).filter(([, field]) => field.exists);
  }

  string(): string | undefined {
    const value = this.scalar();
    return typeof value === 'string' ? value : undefined;
  }

  number(): number | undefined {
    const value = this.scalar();
    return typeof value === 'number' ? value : undefined;
  }

  boolean(): boolean | undefined {
    const value = this.scalar();
    return typeof value === 'boolean' ? value : undefined;
  }

  strings(): string[] | undefined {
    return this.unknown ? undefined : this.items().flatMap((item) => item.string() ?? []);
  }

  stringMap(): Record<string, string> | undefined {
    if (!this.closed) return undefined;
    return Object.fromEntries(this.entries().map(([key, { value }]) => [key, String(value)]));
  }

  cite(focus?: string): Evidence {
    const [newest] = this.layers;
    return ((newest?.shape === 'scalar' ? this.layers.at(-1) : newest) ?? this.parent).cite(focus);
  }

  protected instant(): Instant {
    return instantOf(this.scalar());
  }

  private scalar(): unknown {
    // Only a scalar that does not state its value leaves an older one relevant.
    const stated = this.layers.at(-1);
    return stated?.shape === 'scalar' ? stated.value : undefined;
  }

  private below(layers: readonly Shown[]): Field {
    // A field that is shown need not keep those above it alive.
    return new LayeredField(layers, this.clock, layers[0] ?? this);
  }
}
