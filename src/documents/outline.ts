import { endOfLine } from './newlines.ts';
import type { Span } from './source-file.ts';

/** One key of a YAML block mapping with its value, as offsets. */
export interface Entry extends Span {
  readonly valueStart: number;
}

/** A YAML block mapping whose first key stands at `start`. */
export interface Block extends Span {
  readonly indent: number;
}

const SPACE = 0x20;
const DASH = 0x2d;
const HASH = 0x23;
const COLON = 0x3a;
const PLAIN_KEY = /[A-Za-z][\w./-]*:(?=[ \r\n]|$)/y;

/** A mapping's entries, found by indentation alone, so that only those that are asked for need parsing. */
export class Outline {
  /** A dump has a hundred thousand of these, so it holds offsets and no strings. */
  private constructor(
    private readonly text: string,
    private readonly starts: readonly number[],
    private readonly end: number,
    readonly indent: number,
  ) {}

  /** Gives `undefined` for anything but plain keys in block style: that is the parser's job. */
  static of(text: string, { start, end, indent }: Block): Outline | undefined {
    const starts: number[] = [];
    for (let at = start; at < end;) {
      PLAIN_KEY.lastIndex = at;
      const next = PLAIN_KEY.test(text) ? nextKeyLine(text, PLAIN_KEY.lastIndex, end, indent) : undefined;
      if (next === undefined || starts.push(at) > MOST_KEYS) return undefined;
      at = next + indent;
    }
    return new Outline(text, starts.slice(), end, indent);
  }

  keys(): string[] {
    return [...new Set(this.starts.map((start) => this.text.slice(start, this.text.indexOf(':', start))))];
  }

  /** Of duplicate keys the last, as for the parser. */
  get(key: string): Entry | undefined {
    const { text, starts } = this;
    for (let index = starts.length - 1; index >= 0; index--) {
      const start = starts[index] ?? 0;
      const colon = start + key.length;
      if (text.charCodeAt(colon) !== COLON || !text.startsWith(key, start) || key.includes(':')) continue;
      const next = starts[index + 1];
      return { start, valueStart: colon + 1, end: next === undefined ? this.end : next - this.indent };
    }
    return undefined;
  }
}

/** Keys are searched one by one, so a mapping with more goes to the parser. */
const MOST_KEYS = 200;

function nextKeyLine(text: string, from: number, end: number, indent: number): number | undefined {
  for (let line = endOfLine(text, from) + 1; line < end; line = endOfLine(text, line) + 1) {
    let column = 0;
    while (column <= indent && text.charCodeAt(line + column) === SPACE) column++;
    if (column > indent || line + column >= end) continue;
    const first = text.charCodeAt(line + column);
    if (first === 0x0a || first === 0x0d || first === HASH) continue;
    if (column < indent) return undefined;
    if (first !== DASH) return line;
  }
  return end;
}

const NESTED_MAPPING = /\r?\n( +)(?=[A-Za-z][\w./-]*:[ \r\n])/y;

/** The mapping that is this entry's value, if it is one. */
export function nestedBlock(text: string, entry: Entry, indent: number): Block | undefined {
  NESTED_MAPPING.lastIndex = entry.valueStart;
  const depth = NESTED_MAPPING.exec(text)?.[1]?.length ?? 0;
  const start = NESTED_MAPPING.lastIndex;
  return depth > indent && start < entry.end ? { start, end: entry.end, indent: depth } : undefined;
}

const SIMPLE_VALUE = / (?:"([\w:.+/-]*)"|(0|[1-9]\d{0,14})|(?!(?:true|false|null)\s)([a-z](?:[\w./{}-]|:\w)*))\r?\n/iy;

/** The value, if it is a word, a timestamp or a count, on which all YAML parsers agree. */
export function simpleValue(text: string, entry: Entry): string | number | undefined {
  SIMPLE_VALUE.lastIndex = entry.valueStart;
  const match = entry.end - entry.valueStart < 300 ? SIMPLE_VALUE.exec(text) : null;
  if (!match || SIMPLE_VALUE.lastIndex !== entry.end) return undefined;
  return match[1] ?? match[3] ?? Number(match[2]);
}
