import { NEWLINE } from './newlines.ts';
import type { Span } from './source-file.ts';

const SPACE = 0x20;
const DASH = 0x2d;
const HASH = 0x23;
const isBlank = (byte: number | undefined) => byte === undefined || byte === SPACE || byte === NEWLINE || byte === 0x0d;

export const nextLine = (bytes: Buffer, at: number): number => bytes.indexOf(NEWLINE, at) + 1 || bytes.length;

export function indentAt(bytes: Buffer, line: number): number {
  let at = line;
  while (bytes[at] === SPACE) at++;
  return at - line;
}

export function firstContentLine(bytes: Buffer, from: number, end: number): number {
  for (let line = from; line < end; line = nextLine(bytes, line)) {
    const first = bytes[line + indentAt(bytes, line)];
    if (!isBlank(first) && first !== HASH) return line;
  }
  return end;
}

export const startsItem = (bytes: Buffer, at: number): boolean => bytes[at] === DASH && isBlank(bytes[at + 1]);

/** Where one document stands. */
export interface Extent extends Span {
  /** It is JSON, or YAML that is written like it. */
  readonly isFlow: boolean;
  /** It ends in half a key, or in a sign that the rest was left out. */
  readonly isCut: boolean;
}

const KEY = /^ *(?:- +)?["']?[a-z][\w./-]*["']? ?:(?:\s|$)|^ *-\s*$|^ *- [{&]/;
const MESSAGE = /^(?:error|warning): /;
const OBJECT_OPENING = /^ *(?:- +)?(?:apiVersion|kind|metadata|items):(?:\s|$)/;
const FLOW_OPENING = /^ *(?:\{\s*(?:$|["'}]|\w+: )|\[\s*(?:$|\{))/;

const lineAt = (bytes: Buffer, at: number) => bytes.toString('latin1', at, Math.min(nextLine(bytes, at), at + 200));
const isYaml = (line: string) => KEY.test(line) && !MESSAGE.test(line);

/** The documents of a file, without the prompts, warnings and prose that stand before and after them. */
export function* documentsIn(bytes: Buffer): Generator<Extent> {
  for (let from = 0; from < bytes.length;) {
    const end = nextSeparator(bytes, from);
    const section = bytes.subarray(0, end);
    for (let start = openingOf(section, from); start < end;) {
      const isFlow = FLOW_OPENING.test(lineAt(section, start));
      const next = isFlow ? end : nextAppended(section, start);
      yield { start, isFlow, ...(isFlow ? { end, isCut: false } : closingOf(section, start, next)) };
      start = next;
    }
    from = nextLine(bytes, end);
  }
}

function nextSeparator(bytes: Buffer, from: number): number {
  for (let at = from; at >= 0; at = bytes.indexOf('\n---', at) + 1 || -1) {
    if (bytes.toString('latin1', at, at + 3) === '---' && isBlank(bytes[at + 3])) return at;
  }
  return bytes.length;
}

function openingOf(bytes: Buffer, from: number): number {
  const first = firstContentLine(bytes, from, bytes.length);
  if (isYaml(lineAt(bytes, first))) return first;
  for (let at = first; at < bytes.length; at = nextLine(bytes, at)) {
    const line = lineAt(bytes, at);
    if (OBJECT_OPENING.test(line) || (FLOW_OPENING.test(line) && (at === first || indentAt(bytes, at) === 0)))
      return at;
  }
  return bytes.length;
}

/** `cat` and `>>` put no `---` between documents. The next one opens with the same key once this one is whole. */
function nextAppended(bytes: Buffer, start: number): number {
  const [opening, indent = ''] = /^( *)(?:apiVersion|kind):/.exec(lineAt(bytes, start)) ?? [];
  if (opening === undefined) return bytes.length;
  for (let from = start, at; (at = bytes.indexOf(`\n${opening}`, from) + 1) > 0; from = at) {
    const since = bytes.subarray(from, at);
    if (!since.includes(`\n${indent}metadata:`) && !since.includes(`\n${indent}items:`)) continue;
    return bytes.includes(`\n${indent}metadata:`, at) || bytes.includes(`\n${indent}items:`, at) ? at : bytes.length;
  }
  return bytes.length;
}

/** Walks back over the lines at the document's own depth that are not YAML. */
function closingOf(bytes: Buffer, start: number, limit: number): { end: number; isCut: boolean } {
  const indent = indentAt(bytes, start);
  let end = limit;
  let isCut = false;
  for (let at = limit; (at = at < 2 ? 0 : bytes.lastIndexOf(NEWLINE, at - 2) + 1) > start;) {
    const line = lineAt(bytes, at);
    if (/^\s*(?:#|$)/.test(line)) continue;
    const depth = indentAt(bytes, at);
    if (depth > indent || (depth === indent && (isYaml(line) || startsItem(bytes, at + depth)))) break;
    end = at;
    // Three dots may be YAML's own end of a document, but nobody's tool writes those.
    isCut = /^\s*(?:[a-z]\w*$|\.\.\.|\xe2\x80\xa6|[[<(](?:\.\.\.|snip|trunc))/.test(line);
  }
  return { end, isCut };
}
