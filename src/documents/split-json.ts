import { Document, type DocumentContext } from './document.ts';
import { countNewlines } from './newlines.ts';
import type { Part } from './part.ts';
import { isRecord } from './shown.ts';
import type { Span } from './source-file.ts';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;

/** One top-level value. `list` is its `items` array, or itself if it is an array. */
interface Layout extends Span {
  readonly closed: boolean;
  readonly list: Span | undefined;
  readonly items: readonly Span[];
}

/** Cuts JSON values, which may simply follow each other, into list items: as `splitYaml`, and for the same reasons. */
export function* splitJson(bytes: Buffer, context: DocumentContext, firstLine: number): Generator<Part> {
  let counted = 0;
  let line = firstLine;
  const document = ({ start, end }: Span, parse = true) => {
    line += countNewlines(bytes, counted, start);
    counted = start;
    const text = bytes.toString('utf8', start, end);
    return new Document(context, { text, line, value: parse ? tryJson(text) : {} });
  };

  for (let layout = scanValue(bytes, 0); layout; layout = scanValue(bytes, layout.end)) {
    const { start, end, list, closed } = layout;
    if (!list) {
      yield { type: 'single', document: document(layout) };
      continue;
    }
    const key = list.start === start ? start : bytes.lastIndexOf('"items"', list.start);
    const opening = document({ start: key, end: layout.items.length > 0 ? list.start + 1 : list.end }, false);
    const items = layout.items.map((item) => document(item));
    const envelope = tryJson(
      `${bytes.toString('utf8', start, list.start)}[]${closed ? bytes.toString('utf8', list.end, end) : '}'}`,
    );
    yield { type: 'list', items, envelope: isRecord(envelope) ? envelope : {}, intact: closed, opening };
  }
}

function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The document then tries the YAML parser, which forgives more and says where it failed.
    return undefined;
  }
}

function scanValue(bytes: Buffer, from: number): Layout | undefined {
  let start = from;
  while (start < bytes.length && bytes[start] !== OPEN_OBJECT && bytes[start] !== OPEN_ARRAY) start++;
  if (start >= bytes.length) return undefined;

  const items: Span[] = [];
  let list: { start: number; end: number; depth: number } | undefined;
  let isInList = false;
  let itemStart = 0;
  let lastString = 0;
  let depth = 0;
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      lastString = at;
      // Go writes `null` for a list without items.
      const none = !list && depth === 1 && /^"items":\s?null/.exec(bytes.toString('latin1', at, at + 13))?.[0];
      if (none) list = { start: at + none.length - 'null'.length, end: at + none.length, depth };
      // A string ends with its line at the latest, so that a lost quote does not turn the rest inside out.
      for (at++; at < bytes.length && bytes[at] !== QUOTE && bytes[at] !== 0x0a; at++)
        if (bytes[at] === BACKSLASH) at++;
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      depth++;
      if (isInList && depth === (list?.depth ?? 0) + 1) itemStart = at;
      const opensList = !list && byte === OPEN_ARRAY && (depth === 1 || (depth === 2 && isItemsKey(bytes, lastString)));
      if (opensList) list = { start: at, end: bytes.length, depth };
      isInList ||= opensList;
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
      depth--;
      if (list && isInList && depth === list.depth) items.push({ start: itemStart, end: at + 1 });
      if (list && isInList && depth < list.depth) {
        list.end = at + 1;
        isInList = false;
      }
      if (depth === 0) return { start, end: at + 1, closed: true, list, items };
    }
  }
  return { start, end: bytes.length, closed: false, list, items };
}

const isItemsKey = (bytes: Buffer, at: number) => bytes.toString('latin1', at, at + 7) === '"items"';
