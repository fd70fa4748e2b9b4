import { Document, Sketch, splitDocuments, type DocumentContext, type Part } from '../../../documents/index.ts';
import { follow, parsePath, scalarAt } from '../json-path.ts';
import type { Command } from './exchanges.ts';
import { dedent, indentOf, isBlank, isEllipsis, isMessage } from './line-shapes.ts';
import { Line, type Transcript } from './transcript.ts';

const YAML_LINE = /^(?:[a-z][\w./-]*:(?: |$)|- |---|#)/;

/** Where the YAML or JSON that starts at this line ends, and whether it looks like objects. */
export function extentOfDocuments(
  lines: readonly Line[],
  start: number,
): { end: number; isObjects: boolean } | undefined {
  const first = lines[start]?.text ?? '';
  const opening = first.trim();
  if (/^\{ ?"(?:apiVersion|kind)"/.test(opening) && opening.endsWith('}')) return { end: start + 1, isObjects: true };
  const isJson = opening === '{' || opening === '[';
  if (!isJson && (!/^(?:- )?[a-z]\w*:(?: |$)/.test(opening) || isMessage(opening))) return undefined;

  const margin = indentOf(first);
  const seen = new Set<string>();
  let isObjects = false;
  let end = start;
  for (let at = start, line = lines[at]; line && !line.isFence; line = lines[++at]) {
    if (isBlank(line)) continue;
    const text = line.text.trimStart();
    const isInside = indentOf(line.text) > margin || isEllipsis(text);
    if (!isInside && at > start) {
      if (isJson && /^[}\]]/.test(text)) return { end: at + 1, isObjects };
      if (isJson ? !/^["{]/.test(text) : !YAML_LINE.test(text) || isMessage(text)) break;
    }
    if (!isInside && !isJson) {
      // Two outputs may follow each other without a separator.
      const key = /^(?:apiVersion|kind):/.exec(text)?.[0];
      if (key && seen.has(key)) break;
      if (key) seen.add(key);
      if (text.startsWith('---')) seen.clear();
    }
    isObjects ||= /^(?:- )?"?(?:kind|apiVersion)"?: /.test(text) && (isJson || !isInside);
    if (isInside || !/^(?:#|---)/.test(text)) end = at + 1;
  }
  return { end: Math.max(end, start + 1), isObjects };
}

/** Keys that are under `status`, should a cut have taken that line with it. */
const STATUS_KEY = /^ {2}(?:conditions|containerStatuses|initContainerStatuses|phase):/;

/** Reads pasted YAML or JSON. What was cut out of it, by hand or by a filter, stays unknown. */
export function readDocuments(
  shown: readonly Line[],
  transcript: Transcript,
  context: DocumentContext,
  isFiltered: boolean,
) {
  const lines = dedent(shown);
  const isGap = ({ text }: Line) => isEllipsis(text) && text.trim() !== '---';
  let hasStatus = false;
  const mended = lines.map((line, at) => {
    hasStatus = line.text.startsWith('status:') || (hasStatus && !line.text.startsWith('---'));
    if (!isGap(line)) return line;
    const next = lines.slice(at + 1, at + 4).find((other) => !isBlank(other));
    if (hasStatus || !STATUS_KEY.test(next?.text ?? '')) return line.with('');
    hasStatus = true;
    return line.with('status:');
  });
  const closers = /^[{[]$/.test(lines[0]?.text ?? '') ? missingClosers(mended) : '';
  if (closers) mended.push(new Line(transcript, (lines.at(-1)?.number ?? 0) + 1, closers));
  const parts: Part[] = [...splitDocuments(transcript.join(mended), context, lines[0]?.number)];
  return { parts, isAbridged: isFiltered || closers !== '' || lines.some(isGap) };
}

/** What JSON that was cut off needs in order to be read. */
function missingClosers(lines: readonly Line[]): string {
  const open: string[] = [];
  for (const { text } of lines) {
    if (/^\s*[}\]]/.test(text)) open.pop();
    if (/[{[]$/.test(text)) open.push(text.endsWith('{') ? '}' : ']');
  }
  return open.reverse().join('');
}

/** Where a key belongs that `grep` or `tail` has parted from its parent. */
const PARENTS = new Map(
  Object.entries({
    metadata: 'annotations deletionTimestamp finalizers labels ownerReferences',
    spec: 'nodeName nodeSelector taints tolerations unschedulable',
    status: 'conditions containerStatuses initContainerStatuses phase',
  }).flatMap(([parent, keys]) => keys.split(' ').map((key) => [key, parent] as const)),
);

/** The part of one object that a JSONPath, jq or `grep` let through. */
export function readFragment(
  lines: readonly Line[],
  command: Command,
  transcript: Transcript,
  context: DocumentContext,
) {
  const [first] = lines;
  if (!first) return undefined;
  const sketch = new Sketch(first);
  const parse = (part: readonly Line[], abridged: boolean) => {
    const text = transcript.join(dedent(part)).toString();
    // A fragment that cannot be read is still there as text, so nothing is lost.
    const document = new Document({ ...context, onDamage: () => undefined }, { text, line: part[0]?.number ?? 1 });
    return Object.assign(document, { abridged }).root;
  };

  const steps = pathOf(command);
  if (steps && lines.length === 1 && !/^[[{]|^\w+: /.test(first.text)) {
    follow(sketch, steps).set(
      [],
      first.text === 'null' ? null : scalarAt(steps, first.text.replace(/^["']|["']$/g, '')),
    );
  } else if (steps?.every((step) => typeof step === 'string')) {
    const part = parse(lines, false);
    if (part.keys().length > 0) sketch.graft(steps, part);
  } else if (command.call?.flags.get('output') === 'yaml') {
    for (const { path, part } of knownKeysIn(lines)) {
      const shown = parse(part, true).child(path.at(-1) ?? '');
      if (shown && shown.shape !== 'nothing') sketch.graft(path, shown);
    }
  }
  return sketch.keys().length > 0 ? sketch : undefined;
}

function pathOf({ call, filters }: Command) {
  const [program = '', ...options] = filters[0] ?? [];
  const query =
    /^(?:jq|yq)$/.test(program) && filters.length === 1 ? options.find((word) => word.startsWith('.')) : undefined;
  const template = filters.length === 0 ? /^jsonpath=(.+)/.exec(call?.flags.get('output') ?? '')?.[1] : undefined;
  return parsePath(query ?? template ?? '');
}

function* knownKeysIn(lines: readonly Line[]): Generator<{ path: string[]; part: readonly Line[] }> {
  for (let at = 0; at < lines.length; at++) {
    const [, margin = '', key = ''] = /^( {2})?(\w+):/.exec(lines[at]?.text ?? '') ?? [];
    const parent = PARENTS.get(key);
    const path = margin ? parent && [parent, key] : ['metadata', 'spec', 'status'].includes(key) && [key];
    if (!path) continue;
    const start = at;
    const isUnder = (text = '') => text.startsWith(`${margin} `) || text.startsWith(`${margin}- `);
    while (isUnder(lines[at + 1]?.text)) at++;
    yield { path, part: lines.slice(start, at + 1) };
  }
}
