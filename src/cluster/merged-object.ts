import { compareText, type Evidence, type Field, type KubeObject } from '../contract/index.ts';
import type { Document, SourceFile } from '../documents/index.ts';
import { watchMemory } from '../memory.ts';
import type { Clock } from './clock.ts';
import { LayeredField } from './field.ts';
import type { Observation } from './records.ts';

/** `get --watch` shows one object over and over, and merging costs more with every layer. */
const MOST_LAYERS = 32;

/** All observations of one object, read as one. */
export class MergedObject implements KubeObject {
  readonly group: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  readonly inferred?: true;
  private rootField: Field | undefined;

  /** `observations` are newest first. */
  constructor(
    readonly observations: readonly [Observation, ...Observation[]],
    private readonly clock: Clock,
  ) {
    watchMemory();
    const { group = '', kind, name, namespace } = observations[0].object;
    this.group = group;
    this.kind = kind;
    this.name = name;
    this.namespace = namespace;
    if (observations.every(({ object }) => object.inferred)) this.inferred = true;
  }

  /** The newest YAML or JSON of it. */
  get document(): Document | undefined {
    return this.observations.find(({ document }) => document)?.document;
  }

  get root(): Field {
    if (this.rootField) return this.rootField;
    // Stopping at a whole document spares its duplicates, and its own unread parts, from being parsed.
    const whole = this.observations.findIndex(({ document }) => document && !document.abridged);
    const layers = this.observations.slice(0, whole < 0 ? MOST_LAYERS : whole + 1).map(({ shown }) => shown);
    return (this.rootField = new LayeredField(layers, this.clock, this.observations[0].shown));
  }

  get earlier(): KubeObject[] {
    // Only within one file does the order of observations tell of time.
    const { source } = this.observations[0];
    const history = this.observations.filter((observation) => observation.source === source);
    return history
      .slice(1)
      .map((previous, at) => new MergedObject([previous, ...history.slice(at + 2, at + MOST_LAYERS)], this.clock))
      .reverse();
  }

  at(path: string): Field {
    watchMemory();
    return this.root.at(path);
  }

  label(key: string): Field {
    return this.at('metadata.labels').key(key);
  }

  annotation(key: string): Field {
    return this.at('metadata.annotations').key(key);
  }

  cite(focus?: string): Evidence {
    const name = this.at('metadata.name');
    return (name.exists ? name : this.root).cite(focus);
  }
}

/**
 * Newest first, whatever order the files came in. Within a file the later line is newer. Between files, where no
 * clock tells, a document beats a sketch, and then the higher resource version wins.
 */
export function byRecency(observations: readonly Observation[]): Observation[] {
  const weights = new Map<SourceFile, number>();
  for (const { source, document } of observations) {
    const version = Number(document?.peek('metadata', 'resourceVersion')) || 0;
    const weight = document ? version + (document.abridged ? 1 : 2) : 0;
    weights.set(source, Math.max(weight, weights.get(source) ?? 0));
  }
  const weigh = ({ source }: Observation) => weights.get(source) ?? 0;
  return observations.toSorted(
    (a, b) =>
      Number(a.superseded ?? false) - Number(b.superseded ?? false) ||
      weigh(b) - weigh(a) ||
      b.source.input - a.source.input ||
      compareText(b.source.path, a.source.path) ||
      b.line - a.line,
  );
}
