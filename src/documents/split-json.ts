import { watchMemory } from '../memory.ts';
import { Document, type DocumentContext } from './document.ts';
import { relayByIndentation, scanValue, type Layout } from './json-layout.ts';
import { countNewlines } from './newlines.ts';
import { tryJson } from './parse.ts';
import { evidenceOfList, type Part } from './part.ts';
import { isRecord } from './shown.ts';
import type { Span } from './source-file.ts';

/** `JSON.parse` takes any depth, which would overflow the stack of whatever walks the value. The YAML parser refuses it. */
const DEEPEST = 500;

/** Cuts JSON values, which may simply follow each other, into list items: as `splitYaml`, and for the same reasons. */
export function* splitJson(bytes: Buffer, context: DocumentContext, firstLine: number): Generator<Part> {
  let counted = 0;
  let line = firstLine;
  const lineOf = (offset: number) => {
    line += countNewlines(bytes, counted, offset);
    counted = offset;
    return line;
  };
  let isTooDeep = false;
  const read = ({ start, end }: Span) => {
    watchMemory();
    const text = bytes.toString('utf8', start, end);
    return { offset: start, text, value: isTooDeep ? undefined : tryJson(text) };
  };
  const document = ({ offset, ...content }: ReturnType<typeof read>) =>
    new Document(context, { ...content, line: lineOf(offset) });

  for (let layout = scanValue(bytes, 0); layout; layout = scanValue(bytes, layout.end)) {
    isTooDeep = layout.deepest > DEEPEST;
    if (!layout.list) {
      yield { type: 'single', document: document(read(layout)) };
      continue;
    }
    let items = layout.items.map(read);
    if (!layout.closed || items.some(({ value }) => value === undefined)) {
      layout = relayByIndentation(bytes, layout);
      items = layout.items.map(read);
    }
    const { list = layout } = layout;
    const firstLineOfValue = lineOf(layout.start);
    const key = list.start === layout.start ? list.start : bytes.lastIndexOf('items', list.start) - 1;
    const opening = document({ ...read({ start: key, end: items.length > 0 ? list.start + 1 : list.end }), value: {} });
    const envelope = envelopeOf(bytes, layout, list, context, firstLineOfValue);
    const documents = items.map(document);
    const evidence = evidenceOfList(opening, items.length === 0, [
      { text: bytes.toString('utf8', layout.start, list.start), line: firstLineOfValue },
      { text: bytes.toString('utf8', list.end, layout.end), line: line + countNewlines(bytes, counted, list.end) },
    ]);
    yield { type: 'list', items: documents, envelope, intact: layout.closed, opening, evidence };
  }
}

function envelopeOf(bytes: Buffer, { start, end, closed }: Layout, list: Span, context: DocumentContext, line: number) {
  if (list.start === start) return {};
  const text = `${bytes.toString('utf8', start, list.start)}[]${closed ? bytes.toString('utf8', list.end, end) : '}'}`;
  const envelope = tryJson(text) ?? new Document(context, { text, line }).parseWhole();
  return isRecord(envelope) ? envelope : {};
}
