import { constants, isAscii } from 'node:buffer';
import { Document, type DocumentContext } from './document.ts';
import { countNewlines } from './newlines.ts';
import { ParseError, parseYaml } from './parse.ts';
import { evidenceOfList, type Part } from './part.ts';
import { isRecord } from './shown.ts';
import { splitJson } from './split-json.ts';
import { documentsIn, firstContentLine, indentAt, nextLine, startsItem, type Extent } from './yaml-lines.ts';

/**
 * Cuts YAML into documents and list items without parsing it. It works on bytes, so that one broken item costs only
 * itself and a list may be larger than the longest string.
 */
export function* splitYaml(bytes: Buffer, context: DocumentContext, firstLine: number): Generator<Part> {
  let line = firstLine;
  let counted = 0;
  for (const extent of documentsIn(bytes)) {
    line += countNewlines(bytes, counted, extent.start);
    counted = extent.start;
    const content = bytes.subarray(extent.start, extent.end);
    if (extent.isFlow) yield* splitJson(content, context, line);
    else yield readPart(content, context, line, extent);
  }
}

function readPart(bytes: Buffer, context: DocumentContext, line: number, { isCut }: Extent): Part {
  const indent = indentAt(bytes, 0);
  const isBareList = startsItem(bytes, indent);
  const opening = isBareList ? 0 : findItemsKey(bytes, indent);
  if (opening === undefined) {
    const document = new Document(context, { text: bytes.toString(), line, start: indent, indent });
    document.abridged = isCut;
    return { type: 'single', document };
  }

  const openingEnd = nextLine(bytes, opening);
  const first = isBareList ? 0 : firstContentLine(bytes, openingEnd, bytes.length);
  const { items, end, endLine } = readItems(bytes, first, context, line + countNewlines(bytes, 0, first));
  const before = { text: bytes.toString('utf8', 0, opening), line };
  const after = { text: bytes.toString('utf8', end), line: endLine };
  const around = isBareList ? undefined : new Document(context, { text: before.text + after.text, line }).root;
  const parsed = around?.complete && around.value;
  const envelope = isRecord(parsed) ? parsed : {};
  // Keys are sorted, so `kind` follows the items and is lost with any of them.
  const isClosed = isBareList
    ? end === bytes.length
    : typeof envelope.kind === 'string' && envelope.kind.endsWith('List');
  const intact = isClosed && !(isCut && end === bytes.length);
  const last = items.at(-1);
  if (last && !intact) last.abridged = true;
  const text = bytes.toString('utf8', opening, openingEnd);
  const key = new Document(context, { text, line: line + countNewlines(bytes, 0, opening) });
  const evidence = evidenceOfList(key, items.length === 0, [before, after]);
  return { type: 'list', items, envelope, intact, opening: key, evidence };
}

function findItemsKey(bytes: Buffer, indent: number): number | undefined {
  const key = `${' '.repeat(indent)}items:`;
  const at = bytes.toString('latin1', 0, key.length) === key ? 0 : bytes.indexOf(`\n${key}`) + 1 || undefined;
  if (at === undefined) return undefined;
  const value = bytes.toString('latin1', at + key.length, nextLine(bytes, at)).trim();
  return /^(?:$|#|\[\]|null|~)/.test(value) ? at : undefined;
}

function readItems(bytes: Buffer, first: number, context: DocumentContext, firstLine: number) {
  const indent = indentAt(bytes, first);
  const starts = itemStarts(bytes, first, indent);
  const last = starts.at(-1);
  const end = last === undefined ? first : endOfLastItem(bytes, last, indent);
  const values = sharedValues(bytes.subarray(first, end), context, starts.length);
  const textOf = slicer(bytes);
  let line = firstLine;
  const items = starts.map((start, index) => {
    const item = bytes.subarray(start, starts[index + 1] ?? end);
    const content = contentOf(item, indent);
    const document = new Document(context, {
      text: textOf(start, start + item.length),
      line,
      start: content.start,
      indent: content.indent,
      value: values[index],
    });
    line += countNewlines(item);
    return document;
  });
  return { items, end, endLine: line };
}

/** Slices of one long string spare the garbage collector from moving every item. Only in ASCII do the offsets agree. */
function slicer(bytes: Buffer): (start: number, end: number) => string {
  const whole = bytes.length < constants.MAX_STRING_LENGTH && isAscii(bytes) ? bytes.toString('latin1') : undefined;
  return (start, end) => whole?.slice(start, end) ?? bytes.toString('utf8', start, end);
}

/** A broken block scalar may leave `-----END` at the items' own depth, which is no item. */
function itemStarts(bytes: Buffer, first: number, indent: number): number[] {
  if (!startsItem(bytes, first + indent)) return [];
  const marker = Buffer.from(`\n${' '.repeat(indent)}-`);
  const starts: number[] = [];
  for (let at = first; at >= 0; at = bytes.indexOf(marker, at) + 1 || -1)
    if (startsItem(bytes, at + indent)) starts.push(at);
  return starts;
}

/** After the dash, or on the next line if the dash stands alone. */
function contentOf(item: Buffer, dash: number): { start: number; indent: number } {
  const inline = dash + 1 + indentAt(item, dash + 1);
  const next = nextLine(item, 0);
  if (inline < next - 1 && item[inline] !== 0x0d) return { start: inline, indent: inline };
  return { start: next + indentAt(item, next), indent: indentAt(item, next) };
}

function endOfLastItem(bytes: Buffer, start: number, indent: number): number {
  let line = start;
  do line = firstContentLine(bytes, nextLine(bytes, line), bytes.length);
  while (line < bytes.length && indentAt(bytes, line) > indent);
  return line;
}

const MAX_ANCHORS_TRIED = 16;

/** Python writes a value that two items share once, with an anchor. Such items cannot be parsed one by one. */
function sharedValues(items: Buffer, { limits }: DocumentContext, count: number): unknown[] {
  if (count < 2 || !hasAlias(items)) return [];
  try {
    const values = parseYaml(items.toString(), limits);
    return Array.isArray(values) && values.length === count ? values : [];
  } catch (error) {
    // The items that are at fault will say so.
    if (error instanceof ParseError) return [];
    throw error;
  }
}

function hasAlias(bytes: Buffer): boolean {
  for (let at = bytes.indexOf('&'), tried = 0; at >= 0 && tried < MAX_ANCHORS_TRIED; at = bytes.indexOf('&', at + 1)) {
    const name = bytes[at - 1] === 0x20 && /^[:-] &([\w-]+)\s/.exec(bytes.toString('latin1', at - 2, at + 64))?.[1];
    if (!name) continue;
    if (bytes.includes(` *${name}`, at)) return true;
    tried++;
  }
  return false;
}
