import { Document, type DocumentContext } from './document.ts';
import { countNewlines, NEWLINE } from './newlines.ts';
import type { Part } from './part.ts';
import { isRecord } from './shown.ts';

const SPACE = 0x20;
const DASH = 0x2d;
const HASH = 0x23;
const isBlank = (byte: number | undefined) => byte === undefined || byte === SPACE || byte === NEWLINE || byte === 0x0d;

/**
 * Cuts YAML into documents and list items without parsing it. It works on bytes, so that one broken item costs only
 * itself and a list may be larger than the longest string.
 */
export function* splitYaml(bytes: Buffer, context: DocumentContext, firstLine: number): Generator<Part> {
  let line = firstLine;
  for (let start = 0; start < bytes.length;) {
    const end = nextSeparator(bytes, start);
    const content = firstContentLine(bytes, start, end);
    if (content < end) {
      yield readPart(bytes.subarray(content, end), context, line + countNewlines(bytes, start, content));
    }
    const next = nextLine(bytes, end);
    if (next < bytes.length) line += countNewlines(bytes, start, next);
    start = next;
  }
}

function nextSeparator(bytes: Buffer, from: number): number {
  for (let at = from; at >= 0; at = bytes.indexOf('\n---', at) + 1 || -1) {
    if (bytes.toString('latin1', at, at + 3) === '---' && isBlank(bytes[at + 3])) return at;
  }
  return bytes.length;
}

const nextLine = (bytes: Buffer, at: number) => bytes.indexOf(NEWLINE, at) + 1 || bytes.length;

function indentAt(bytes: Buffer, line: number): number {
  let at = line;
  while (bytes[at] === SPACE) at++;
  return at - line;
}

function firstContentLine(bytes: Buffer, from: number, end: number): number {
  for (let line = from; line < end; line = nextLine(bytes, line)) {
    const first = bytes[line + indentAt(bytes, line)];
    if (!isBlank(first) && first !== HASH) return line;
  }
  return end;
}

const startsItem = (bytes: Buffer, at: number) => bytes[at] === DASH && isBlank(bytes[at + 1]);

function readPart(bytes: Buffer, context: DocumentContext, line: number): Part {
  const indent = indentAt(bytes, 0);
  const isBareList = startsItem(bytes, indent);
  const opening = isBareList ? 0 : findItemsKey(bytes, indent);
  if (opening === undefined) {
    return { type: 'single', document: new Document(context, { text: bytes.toString(), line, start: indent, indent }) };
  }

  const openingEnd = nextLine(bytes, opening);
  const first = isBareList ? 0 : firstContentLine(bytes, openingEnd, bytes.length);
  const { items, end } = readItems(bytes, first, context, line + countNewlines(bytes, 0, first));
  const around = bytes.toString('utf8', 0, opening) + bytes.toString('utf8', end);
  const envelope = isBareList ? {} : new Document(context, { text: around, line }).parseWhole();
  // Keys are sorted, so `kind` follows the items and is lost with any of them.
  const intact = isBareList || (isRecord(envelope) && typeof envelope.kind === 'string');
  const last = items.at(-1);
  if (last && !intact) last.abridged = true;
  return {
    type: 'list',
    items,
    envelope: isRecord(envelope) ? envelope : {},
    intact,
    opening: new Document(context, {
      text: bytes.toString('utf8', opening, openingEnd),
      line: line + countNewlines(bytes, 0, opening),
    }),
  };
}

function findItemsKey(bytes: Buffer, indent: number): number | undefined {
  const key = `${' '.repeat(indent)}items:`;
  const at = bytes.toString('latin1', 0, key.length) === key ? 0 : bytes.indexOf(`\n${key}`) + 1 || undefined;
  if (at === undefined) return undefined;
  return /^\s*(\[\]|null)?\s*$/.test(bytes.toString('latin1', at + key.length, nextLine(bytes, at))) ? at : undefined;
}

function readItems(bytes: Buffer, first: number, context: DocumentContext, firstLine: number) {
  const indent = indentAt(bytes, first);
  const marker = Buffer.from(`\n${' '.repeat(indent)}-`);
  const items: Document[] = [];
  let line = firstLine;
  let start = first;
  while (start < bytes.length && startsItem(bytes, start + indent)) {
    const end = bytes.indexOf(marker, start) + 1 || endOfLastItem(bytes, start, indent);
    const content = indent + 1 + indentAt(bytes, start + indent + 1);
    items.push(
      new Document(context, { text: bytes.toString('utf8', start, end), line, start: content, indent: content }),
    );
    line += countNewlines(bytes, start, end);
    start = end;
  }
  return { items, end: start };
}

function endOfLastItem(bytes: Buffer, start: number, indent: number): number {
  let line = start;
  do line = firstContentLine(bytes, nextLine(bytes, line), bytes.length);
  while (line < bytes.length && indentAt(bytes, line) > indent);
  return line;
}
