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
const PLAIN_KEY = /[A-Za-z][\w./-]*:(?=[ \r\n]|$)/y;

/**
 * Finds a mapping's entries by indentation alone, so that only those that are asked for need parsing.
 * Gives `undefined` for anything but plain keys in block style: that is the parser's job.
 */
export function outline(text: string, { start, end, indent }: Block): Map<string, Entry> | undefined {
  const entries = new Map<string, Entry>();
  for (let at = start; at < end;) {
    PLAIN_KEY.lastIndex = at;
    if (!PLAIN_KEY.test(text)) return undefined;
    const valueStart = PLAIN_KEY.lastIndex;
    const next = nextKeyLine(text, valueStart, end, indent);
    if (next === undefined) return undefined;
    entries.set(text.slice(at, valueStart - 1), { start: at, valueStart, end: next });
    at = next + indent;
  }
  return entries;
}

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

const SIMPLE_STRING = / (?:"([\w:.+/-]*)"|(?!(?:true|false|null)\s)([a-z][\w./-]*))\r?\n/iy;

/** The value, if it is a word or timestamp that any YAML parser would read as that string. */
export function simpleString(text: string, entry: Entry): string | undefined {
  SIMPLE_STRING.lastIndex = entry.valueStart;
  const match = SIMPLE_STRING.exec(text);
  return match && SIMPLE_STRING.lastIndex === entry.end ? (match[1] ?? match[2]) : undefined;
}
