import type { Evidence } from '../contract/index.ts';
import type { Document } from './document.ts';
import { nestedBlock, Outline, simpleValue, type Entry } from './outline.ts';
import { isRecord, Nothing, shapeOf, type Shown } from './shown.ts';

/** One place of a document. The root has no parent. */
abstract class DocumentNode {
  constructor(
    protected readonly document: Document,
    protected readonly parent?: DocumentNode,
    private readonly key = '',
  ) {}

  get closed(): boolean {
    return !this.document.abridged;
  }

  cite(focus?: string): Evidence {
    return this.document.cite(this.path(), focus);
  }

  protected missingChild(): Shown | undefined {
    return this.closed ? new Nothing(this) : undefined;
  }

  private path(): string[] {
    return this.parent ? [...this.parent.path(), this.key] : [];
  }
}

export class ParsedValue extends DocumentNode implements Shown {
  readonly shape: Shown['shape'];
  readonly value: unknown;

  constructor(document: Document, value: unknown, parent?: DocumentNode, key?: string) {
    super(document, parent, key);
    this.shape = shapeOf(value);
    this.value = value ?? undefined;
  }

  get complete(): boolean {
    return this.closed || this.shape === 'scalar';
  }

  keys(): string[] {
    return typeof this.value === 'object' && this.value !== null ? Object.keys(this.value) : [];
  }

  child(key: string): Shown | undefined {
    const { value } = this;
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return this.missingChild();
    return new ParsedValue(this.document, (value as Record<string, unknown>)[key], this, key);
  }
}

/** The root and the mappings just below it. That leaves out `managedFields` and CRD schemas; deeper ones are small. */
export class OutlinedMapping extends DocumentNode implements Shown {
  readonly shape = 'map';
  private children: Map<string, Shown | undefined> | undefined;

  constructor(
    document: Document,
    private readonly outline: Outline,
    parent?: DocumentNode,
    key?: string,
  ) {
    super(document, parent, key);
  }

  get complete(): boolean {
    return this.closed && this.keys().every((key) => this.child(key)?.complete);
  }

  get value(): unknown {
    return Object.fromEntries(this.keys().map((key) => [key, this.child(key)?.value ?? null]));
  }

  keys(): string[] {
    return this.outline.keys();
  }

  child(key: string): Shown | undefined {
    if (this.children?.has(key)) return this.children.get(key);
    const entry = this.outline.get(key);
    if (!entry) return this.missingChild();
    const simple = simpleValue(this.document.text, entry);
    if (simple !== undefined) return new ParsedValue(this.document, simple, this, key);
    const child = this.read(key, entry);
    (this.children ??= new Map()).set(key, child);
    return child;
  }

  private read(key: string, entry: Entry): Shown | undefined {
    const { document } = this;
    const { indent } = this.outline;
    const block = this.parent ? undefined : nestedBlock(document.text, entry, indent);
    const outline = block && Outline.of(document.text, block);
    if (outline) return new OutlinedMapping(document, outline, this, key);
    const parsed = document.parse({ start: entry.start, end: entry.end, indent });
    return isRecord(parsed) ? new ParsedValue(document, Object.values(parsed)[0], this, key) : undefined;
  }
}
