import { cached } from '../../../contract/index.ts';
import { watchMemory } from '../../../memory.ts';
import type { Line } from '../text/line.ts';

export interface Header {
  readonly columns: readonly string[];
  /** Where each column starts, unless the spacing was lost. */
  readonly offsets?: readonly number[];
}

export interface Row {
  readonly line: Line;
  /** By column. A blank cell is left out. */
  readonly cells: ReadonlyMap<string, string>;
  /** Those of the header, or the first few if the rest of the row could not be read. */
  readonly columns: readonly string[];
}

/** To put a header together again whose spacing was collapsed. */
const SEVERAL_WORDS =
  /\b(?:NOMINATED NODE|READINESS GATES|NODE SELECTOR|(?:LAST|FIRST) SEEN|LAST SCHEDULE|CREATED AT|MIN AVAILABLE|MAX UNAVAILABLE|ALLOWED DISRUPTIONS|ACCESS MODES|RECLAIM POLICY|(?:SYNC|HEALTH) STATUS|(?:DESIRED|CURRENT) NODES|TRIGGERED BY|FAILURE DOMAIN|(?:CLUSTER|PROVIDER) ID|(?<=CLUSTER )NODE NAME)\b|\S+/g;

/** The header of a kubectl table, if this line is one. */
export function readHeader(text: string): Header | undefined {
  if (text.length > 2000 || !/^(?:NAME|NAMESPACE|LAST SEEN|LASTSEEN)\s[^a-z]+$/.test(text)) return undefined;
  const spaced = [...text.matchAll(/\S+(?: \S+)*/g)];
  const isCollapsed = spaced.length === 1 || spaced.some(([name]) => /^NAME(?:SPACE)? /.test(name));
  if (isCollapsed) return { columns: text.match(SEVERAL_WORDS) ?? [] };
  const columns = spaced.map(([name]) => name);
  return text.includes('\t') ? { columns } : { columns, offsets: spaced.map(({ index }) => index) };
}

const AGE = String.raw`(?:(?:\d{1,5}[smhdy]){1,2}|<unknown>|<invalid>)`;
/** What people put in place of a name, or a part of one. */
const MASK = String.raw`<[^<>]{1,60}>|\[[^[\]]{1,60}\]|\$?\{\{?[^{}]{1,60}\}\}?`;
const TRUTH = 'True|False|Unknown|true|false';
const COUNT = String.raw`\d{1,9}`;
const VERSION = String.raw`v?\d+\.\d\S*`;

interface Shape {
  readonly pattern?: RegExp;
  readonly mayBeBlank?: boolean;
  /** It may hold any number of words. */
  readonly isText?: boolean;
}

const always = (source: string): Shape => ({ pattern: new RegExp(`^(?:${source})$`) });
const often = (source: string): Shape => ({ ...always(source), mayBeBlank: true });
const TEXT: Shape = { isText: true, mayBeBlank: true };

/** What cells look like, for rows whose spacing does not tell where they start. */
const SHAPES = Object.entries({
  'NAME|NAMESPACE': always(
    String.raw`(?![A-Z][a-z]+:?$|\d+/|\W+$(?<![*…])|[:/-])(?:[\w.:@/*…-]|${MASK})+(?: \(default\))?`,
  ),
  'AGE|LAST SEEN|FIRST SEEN': always(String.raw`${AGE}(?: \(x\d+ over ${AGE}\))?|\d{4}-\d\d-\d\dT\S+`),
  'SINCE|DURATION|LAST SCHEDULE|REQUESTEDDURATION': often(`${AGE}|<none>`),
  'CREATED AT': always(String.raw`\d{4}-\d\d-\d\dT\S+`),
  RESTARTS: always(String.raw`${COUNT}(?: \(${AGE} ago\))?`),
  'READY|COMPLETIONS': often(String.raw`${TRUTH}|${COUNT}(?:/${COUNT})?(?: of ${COUNT})?`),
  'AVAILABLE|UP-TO-DATE|PROGRESSING|DEGRADED|UPDATED|UPDATING|SYNCED|SUSPEND|ATTACHED|AUTOSCALING|AUTOREPAIR|UPDATINGVERSION|UPDATINGCONFIG|APPROVED':
    often(String.raw`(?:${TRUTH})(?: \(\w+\))?|${COUNT}`),
  'DESIRED|CURRENT|REPLICAS|MINPODS|MAXPODS|DESIRED NODES|CURRENT NODES|ALLOWED DISRUPTIONS|\\w*COUNT': often(COUNT),
  VERSION: often(VERSION),
  CAPACITY: often(String.raw`\d[\d.]*[A-Za-z]{0,2}`),
  'ACCESS MODES': often('R[WO][A-Z,]+'),
  OBJECT: always(String.raw`[\w.]+/(?:\S+|${MASK})`),
  TIMEZONE: { mayBeBlank: false },
  VOLUMEATTRIBUTESCLASS: always(String.raw`<unset>|[a-z]\S*`),
  'VOLUME|STORAGECLASS': often(String.raw`[a-z0-9]\S*`),
  'USERS|GROUPS': often(String.raw`[^\s/]+(?:, [^\s/]+)*`),
  NODE: often(String.raw`\S+`),
  CLAIM: often(String.raw`\S+/\S+`),
  PROVIDERID: often(String.raw`\S+:/\S+`),
  'PHASE|PROGRESS': often('[A-Z][A-Za-z]+'),
  HEALTH: often('[A-Z][A-Za-z_]+'),
  REASON: often(String.raw`[A-Z]\w+`),
  'MESSAGE|DISPLAY|SCHEDULE|TARGETS|OS-IMAGE|PUBLISHER|REQUEST|LIMIT|ENDPOINTS': TEXT,
  SERVICEACCOUNTS: often(String.raw`\S*/\S+(?:, \S*/\S+)*`),
}).map(([names, shape]) => ({ names: new RegExp(`^(?:${names})$`), shape }));

/** Flux, cert-manager and their like print the message of Ready under STATUS. */
const isReadyMessage = (columns: readonly string[], index: number) =>
  columns[index] === 'STATUS' && columns.includes('READY') && columns[index + 1] === 'AGE';

const known = new WeakMap<readonly string[], Shape[]>();

function shapesOf(columns: readonly string[]): Shape[] {
  const shapeOf = (name: string, index: number) =>
    SHAPES.find(({ names }) => names.test(name))?.shape ??
    (index === columns.length - 1 || isReadyMessage(columns, index) ? TEXT : { mayBeBlank: true });
  return cached(known, columns, () => columns.map(shapeOf));
}

/** A row's cells, and how badly they fit: 0 when every cell is what its column expects. */
export interface Fit {
  readonly values: readonly string[];
  readonly cost: number;
}

export function fitRow(text: string, { columns, offsets }: Header): Fit | undefined {
  const shapes = shapesOf(columns);
  const plain = withoutEmphasis(text).replace(/&(lt|gt);/g, (_, name) => (name === 'lt' ? '<' : '>'));
  const isSound = (values: readonly string[]) =>
    values.length === shapes.length &&
    shapes.every(({ pattern, mayBeBlank }, at) => mayBeBlank || !pattern || pattern.test(values[at] ?? ''));
  const values = [offsets && cutAt(plain, offsets), plain.trim().split(/\s{2,}|\t/)].find((one) => one && isSound(one));
  return values ? { values, cost: 0 } : fitWords(plain.trim().split(/\s+/), shapes);
}

/** The stars or backticks with which people mark a word. Those of a mask, a wildcard or a schedule stay. */
export const withoutEmphasis = (text: string): string =>
  text.replace(/(?<!\S)(?:(\*\*?|`)(\w[\w/,:.-]{0,252})\1|\*{0,3}([A-Z][a-z][\w,:]{1,60})\*{0,3})(?!\S)/g, '$2$3');

function cutAt(text: string, offsets: readonly number[]): string[] | undefined {
  const cells = offsets.map((start, at) => text.slice(start, offsets[at + 1]));
  const isAligned = cells.every(
    (cell, at) =>
      cell.trim() === '' ||
      (!cell.startsWith(' ') &&
        (at === cells.length - 1 || (!cell.trim().includes('  ') && (!cells[at + 1] || cell.endsWith('  '))))),
  );
  return isAligned ? cells.map((cell) => cell.trim()) : undefined;
}

/** No cell but the last is wider than this many words. */
const WIDEST = 12;
const MOST_COLUMNS = 24;

/** The cheapest way to deal the words out among the columns. */
function fitWords(words: readonly string[], shapes: readonly Shape[]): Fit | undefined {
  if (shapes.length > MOST_COLUMNS) return undefined;
  const best = new Map<number, Fit | undefined>();
  function from(column: number, word: number): Fit | undefined {
    const shape = shapes[column];
    if (!shape) return word === words.length ? { values: [], cost: 0 } : undefined;
    const key = word * MOST_COLUMNS + column;
    if (best.has(key)) return best.get(key);
    const left = words.length - word;
    const isLast = column === shapes.length - 1;
    const widest = isLast ? left : Math.min(left, shape.pattern || shape.isText ? WIDEST : 1);
    let cheapest: Fit | undefined;
    for (let width = widest; width >= (isLast ? left : 0); width--) {
      const value = words.slice(word, word + width).join(' ');
      const own = costOf(shape, value, width);
      const rest = own === undefined ? undefined : from(column + 1, word + width);
      if (own !== undefined && rest && own + rest.cost < (cheapest?.cost ?? Infinity))
        cheapest = { values: [value, ...rest.values], cost: own + rest.cost };
    }
    best.set(key, cheapest);
    return cheapest;
  }
  return from(0, 0);
}

function costOf({ pattern, mayBeBlank, isText }: Shape, value: string, width: number): number | undefined {
  if (width === 0) return mayBeBlank ? (isText ? 1 : 2) : undefined;
  if (pattern) return pattern.test(value) ? 0 : mayBeBlank && width === 1 ? 4 : undefined;
  if (isText) return width > 1 ? 0.5 : 0.25;
  return width === 1 ? 0.25 : undefined;
}

/** Words that no cut leaves of another. */
export const FAILING_STATUS = /(?:BackOff|Error|ImagePull|Killed|Pending|Evicted|NotReady)$/;

/** The first cells of a row that was cut or edited, as far as their shape shows them to be whole and in place. */
export function startOfRow(line: Line, columns: readonly string[]): Row | undefined {
  const words = withoutEmphasis(line.text).trim().split(/\s+/);
  const intact = FAILING_STATUS.test(words.at(-1) ?? '') ? words : words.slice(0, -1);
  const end = shapesOf(columns).findIndex(
    ({ pattern }, at) => !(columns[at] === 'STATUS' ? /^[A-Z][\w:,/]+$/ : pattern)?.test(intact[at] ?? ''),
  );
  const known = columns.slice(0, end < 0 ? undefined : end);
  return known.includes('STATUS') ? rowOf(line, known, intact) : undefined;
}

export function rowOf(line: Line, columns: readonly string[], values: readonly string[]): Row {
  watchMemory();
  const cells = columns.map((name, at): [string, string] => [name, values[at] ?? '']);
  return { line, columns, cells: new Map(cells.filter(([, value]) => value !== '')) };
}
