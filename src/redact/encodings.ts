// Credentials behind an encoding.
import { STAMP } from './lines.ts';
import { byPattern, endOfMatch, fromEach, matchesOf, searchFrom, type Mask, type Rule } from './mask.ts';

const ESCAPE =
  // eslint-disable-next-line no-control-regex -- a colour code can stand between a key and its value
  /(?:%|\\u00|\\x)([\da-fA-F]{2})|\\(["'\\/nrt_])|&(quot|amp|lt|gt|#34|#39);|\\\r?\n[ \t]{0,200}(?:\\(?= ))?|(?:\x1b|\\e)\[[\d;]{0,32}m|'\\?'(?=')|'(?=')/g;
const ESCAPED: Record<string, string> = {
  n: '\n',
  r: '\r',
  t: '\t',
  _: '\xa0',
  quot: '"',
  amp: '&',
  lt: '<',
  gt: '>',
  '#34': '"',
  '#39': "'",
};
/** JSON in a string in JSON, in a log line that is quoted. */
const MAX_DEPTH = 3;

/** Runs `rule` on the text as it stands, and again with each layer of URL, string and HTML escapes undone. */
export function throughEscapes(rule: Rule, depth = MAX_DEPTH): Rule {
  const deeper = depth > 0 ? throughEscapes(rule, depth - 1) : undefined;
  return function* (text) {
    yield* rule(text);
    const plain = deeper && unescaped(text);
    if (!plain) return;
    for (const { kind, start, end } of deeper(plain.text))
      yield { kind, start: plain.origin(start), end: plain.origin(end) };
  };
}

function unescaped(text: string): { text: string; origin: (at: number) => number } | undefined {
  // From each of `places` in the result on, the original is the matching one of `shifts` further along.
  const [places, shifts] = [[0], [0]];
  let result = '';
  let position = 0;
  for (const match of matchesOf(ESCAPE, text)) {
    const [, hex, character, entity] = match;
    const name = character ?? entity ?? '';
    result +=
      text.slice(position, match.index) + (hex ? String.fromCharCode(parseInt(hex, 16)) : (ESCAPED[name] ?? name));
    position = endOfMatch(match);
    places.push(result.length);
    shifts.push(position - result.length);
  }
  if (position === 0) return undefined;
  return { text: result + text.slice(position), origin: (at) => at + (shifts[lastAtMost(places, at)] ?? 0) };
}

function lastAtMost(ascending: readonly number[], value: number): number {
  let [low, high] = [0, ascending.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((ascending[middle] ?? 0) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

// Each is tried only where a run starts, and needs a capital early on, which spares nearly every name and path.
const BASE64_RUN = /(?<![\w+/-])(?=[a-z\d_+/-]{0,40}[A-Z])[\w+/-]{32,}={0,2}/g;
const ALPHANUMERIC_RUN = /(?<![A-Za-z\d+])(?=[a-z\d+]{0,40}[A-Z])[A-Za-z\d+]{11,}={0,2}/g;
const NEXT_LINE = new RegExp(String.raw`\r?\n${STAMP}[ \t]{0,80}[A-Za-z\d+/]+={0,2}(?=["'.]?(?:\r?\n|$))`, 'y');
const MIN_WRAPPED_LINE = 40;
const MIN_RANDOM = 24;
/** The more of a run reads as words, the more restless it must be. */
const WORD_WEIGHT = 0.9;
const WORD = /[A-Z]?[a-z]{3,}/g;

/**
 * How often the text changes between capitals, small letters and digits: 0.6 for random bytes in base64, under 0.4 for
 * CamelCase. It is 0 without a fair share of both cases, which leaves digests, UIDs and object names alone.
 */
function restlessness(run: string): number {
  let [capitals, small, changes, previous] = [0, 0, 0, ''];
  for (const character of run) {
    const isSmall = character >= 'a';
    const isCapital = character >= 'A' && character <= 'Z';
    const type = isSmall ? 'small' : isCapital ? 'capital' : character >= '0' && character <= '9' ? 'digit' : '';
    if (type && previous && type !== previous) changes++;
    capitals += Number(isCapital);
    small += Number(isSmall);
    previous = type;
  }
  return Math.min(capitals, small) < run.length * 0.12 ? 0 : changes / run.length;
}

const isCamelCase = (run: string) => /^[A-Z]?[a-z]+([A-Z]{1,5}[a-z]{2,})*[A-Z]{0,5}$/.test(run.slice(0, 80));
const decodesToText = (run: string) => /^[ -~\s]+$/.test(Buffer.from(run, 'base64').toString('latin1'));

function isOpaque(run: string): boolean {
  if (isCamelCase(run)) return false;
  const measure = restlessness(run);
  const inWords = (run.match(WORD)?.join('').length ?? 0) / run.length;
  if (run.length >= MIN_RANDOM && measure >= 0.35 && measure > inWords * WORD_WEIGHT) return true;
  // No word decodes to plain text.
  return measure >= 0.2 && decodesToText(run);
}

function readRun(match: RegExpExecArray, text: string): Mask[] {
  if (!isOpaque(match[0])) return [];
  let end = endOfMatch(match);
  for (let line: RegExpExecArray | undefined = match; line && line[0].length >= MIN_WRAPPED_LINE;) {
    line = searchFrom(NEXT_LINE, text, end);
    if (line) end = endOfMatch(line);
  }
  return [{ kind: 'encoded', start: match.index, end }];
}

/** The whole value of a key, as in a Secret that `grep` has cut from its kind. */
const SHORT_VALUE = /: ?"?((?:[A-Za-z\d+/]{4}){1,5}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?)(?![\w+/=-])/;

const isShortBase64 = (value: string) =>
  (value.endsWith('=') || (value.length > 4 && !isCamelCase(value) && restlessness(value) > 0)) && decodesToText(value);

/** Base64 and random strings. Whatever they hold, a reader could make nothing of it, so all of them go. */
export const OPAQUE: readonly Rule[] = [
  fromEach(BASE64_RUN, readRun),
  fromEach(ALPHANUMERIC_RUN, readRun),
  byPattern('encoded', SHORT_VALUE, isShortBase64),
];
