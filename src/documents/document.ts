import { isUtf8 } from 'node:buffer';
import type { Evidence } from '../contract/index.ts';
import { watchMemory } from '../memory.ts';
import type { Mask } from '../redact/index.ts';
import { locate } from './locate.ts';
import { countLineBreaks } from './newlines.ts';
import { OutlinedMapping, ParsedValue } from './nodes.ts';
import { Outline, type Block } from './outline.ts';
import { ParseError, parseYaml, TooLargeToParse, type ParseLimits } from './parse.ts';
import type { Shown } from './shown.ts';
import type { SourceFile } from './source-file.ts';

export interface DocumentContext {
  readonly source: SourceFile;
  readonly limits: ParseLimits;
  /** Parsing is put off until a value is asked for, so this may be called long after reading. */
  readonly onDamage: (line: number, reason: string, isTooLarge: boolean) => void;
}

export interface DocumentText {
  readonly text: string;
  /** The file's line on which `text` starts. */
  readonly line: number;
  /** Where the content starts in `text`: after the `- ` of a list item, say. */
  readonly start?: number;
  readonly indent?: number;
  /** The value, if it has been parsed already. */
  readonly value?: unknown;
}

const SECRET_PATHS = [['data'], ['stringData'], ['metadata', 'annotations']];
/** An entry of `data`. Longer values are certificates, keys and archives, which their shape gives away. */
const ENCODED_ENTRY = /(?<![\w.-])([\w.-]{1,253})["']?: ?["']?([A-Za-z\d+/]{6,2048}={0,2})(?![\w+/=])/g;

/** One YAML or JSON value in its original text, parsed no further than it is read. */
export class Document {
  readonly text: string;
  readonly line: number;
  /** Set for a document that was cut short or abridged: what it does not show is then unknown, not absent. */
  abridged = false;
  /** Set for a Secret, whose values are masked whatever they look like. */
  private confidential = false;
  private readonly block: Block;
  private parsed: unknown;
  private rootNode: Shown | undefined;

  constructor(
    readonly context: DocumentContext,
    { text, line, start = 0, indent = 0, value }: DocumentText,
  ) {
    watchMemory();
    this.text = text;
    this.line = line;
    this.block = { start, end: text.length, indent };
    this.parsed = value;
  }

  /** Shows nothing, and is not closed, if the text cannot be read. */
  get root(): Shown {
    watchMemory();
    return (this.rootNode ??= this.readRoot());
  }

  /** The string at a path, for recognising what a document is. */
  peek(...path: string[]): string | undefined {
    const node = path.reduce<Shown | undefined>((parent, key) => parent?.child(key), this.root);
    const value = node?.shape === 'scalar' ? node.value : undefined;
    return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
  }

  cite(path: readonly string[], focus?: string): Evidence {
    const passage = { text: this.text, line: this.line, masks: () => this.secretValues() };
    return this.context.source.quote(passage, locate(this.text, this.block, path), focus);
  }

  /** Masks this Secret's values here, and wherever else they turn up. */
  markAsSecret(): void {
    this.confidential = true;
    const { redactor } = this.context.source;
    // From the text, since parsing every Secret would cost a tenth of the whole analysis.
    for (const [, key = '', value = ''] of this.text.matchAll(ENCODED_ENTRY)) {
      const decoded = Buffer.from(value, 'base64');
      if (isUtf8(decoded)) redactor.remember?.(key, decoded.toString());
    }
    for (const key of this.root.child('stringData')?.keys() ?? [])
      redactor.remember?.(key, this.peek('stringData', key) ?? '');
  }

  /** Where the values of a Secret stand. Its keys stay readable. */
  secretValues(): Mask[] {
    if (!this.confidential) return [];
    return SECRET_PATHS.flatMap((path) => {
      const parent = path.reduce<Shown | undefined>((node, key) => node?.child(key), this.root);
      if (!parent) return [{ ...locate(this.text, this.block, path), kind: 'secret' }];
      return parent.keys().map((key) => {
        const { start, end } = locate(this.text, this.block, [...path, key]);
        const colon = this.text.indexOf(':', start + key.length);
        return { start: colon < 0 || colon >= end ? start : colon + 1, end, kind: 'secret' };
      });
    });
  }

  /** The whole value from one run of the parser: the reference for what reading on demand gives. */
  parseWhole(): unknown {
    return this.parse(this.block);
  }

  /** Gives `undefined`, and reports the damage, if the block cannot be read. */
  parse({ start, end, indent }: Block): unknown {
    try {
      return parseYaml(' '.repeat(indent) + this.text.slice(start, end), this.context.limits);
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      const line = this.line + countLineBreaks(this.text, 0, start) + error.line;
      this.context.onDamage(line, error.message, error instanceof TooLargeToParse);
      return undefined;
    }
  }

  private readRoot(): Shown {
    // An alias may refer across entries, so such a document cannot be parsed piece by piece.
    const isDivisible = this.parsed === undefined && !hasAnchor(this.text);
    const outline = isDivisible ? Outline.of(this.text, this.block) : undefined;
    if (outline) return new OutlinedMapping(this, outline);
    this.parsed ??= this.parseWhole();
    this.abridged ||= this.parsed === undefined;
    return new ParsedValue(this, this.parsed ?? {});
  }
}

const ANCHOR = /[:-] &[\w-]+\s/y;

function hasAnchor(text: string): boolean {
  for (let at = text.indexOf('&', 2); at >= 0; at = text.indexOf('&', at + 1)) {
    ANCHOR.lastIndex = at - 2;
    if (ANCHOR.test(text)) return true;
  }
  return false;
}
