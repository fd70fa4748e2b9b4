// Values that are secret for the key, flag or variable that they belong to.
import { KEY_HINT, sensitivityOf, type Sensitivity } from './keys.ts';
import { placeOf, STAMP } from './lines.ts';
import { endOfMatch, fromEach, matchesOf, searchFrom, type Mask, type Rule } from './mask.ts';
import { isPlaceholder, maskValue, type Setting } from './values.ts';

const MAX_KEY = 100;
const ASSIGNMENT = new RegExp(
  String.raw`(?:${KEY_HINT.source})([\w.-]{0,40})(["']?)( {0,40})(=>|:=|[:=])(?!=|//)`,
  'gi',
);
const FLAG = new RegExp(
  String.raw`-(?<![\w-]-)-?([a-z][\w.-]{2,60})(?:["'],\s{0,80}|["']?\s{1,40}${STAMP} {0,40}(?:- )?)(?![\s-]|\d{4}-)`,
  'gi',
);
/** What `grep -n`, `diff` and a quoted mail put before a line. */
const GUTTER = String.raw`(?:(?:[>+-]{1,4}|\S{1,200}[-:]|\d{1,9}\t) {2})?`;
const REMARKS = String.raw`(?:\r?\n {1,80}(?:description:|displayName:|#).{0,200}){0,2}`;
const NAMED_VALUE = new RegExp(
  String.raw`(?:name|"key)["']?[:=] ?["']?([\w.-]{3,100})["']?,?${REMARKS}\s{0,80}${STAMP}${GUTTER} {0,80}["']?value["']?[:=]`,
  'gi',
);
const CHANGED_VALUE = /["']?\r?\n {0,80}\+ {2,80}value:/y;
/** A variable as Go prints it without field names, as in the API's "field is immutable". */
const BARE_VARIABLE = /\{([A-Z][A-Z\d_]{2,100}) ([^\n{}]{1,400}?) <?nil>?\}/dg;
const VALUE_THEN_NAME = /([-{]\s{0,40}"?value"?:)[^\n{}]{1,400}?\s{0,40}"?name"?: ?"?([\w.-]{3,100})/g;

/** How an error message goes on after "could not read password:". */
const MESSAGE_WORDS = new Set(
  `a access an api authentication bad can cannot code configmap connection context could couldn't denied dial does empty
  eof err error etcdserver exit expected expired failed failure field file forbidden from get got http i/o if illegal in
  incorrect internal invalid is it its json key malformed mismatch missing must no not oauth2 open operation parse
  permission post read read-only refused request required resource rpc secret secrets server service serviceaccount
  serviceaccounts should status stat the this timed timeout tls token too unable unauthorized unexpected unknown
  unsupported user value was wrong x509 yaml`.split(/\s+/),
);

const opensMessage = (word: string) => MESSAGE_WORDS.has(word.toLowerCase());
const isWord = (word: string) => opensMessage(word) || /^[A-Za-z][a-z']*([A-Z][a-z]+)*$|^\d{1,5}$/.test(word);
const isTagOrPort = (word: string) => /^(v?\d+\.[\w.-]+|\d{1,5}(\/.*)?|latest)$/.test(word) || opensMessage(word);

function readAssignment(match: RegExpExecArray, text: string): Mask[] {
  const [whole, , quote = '', gap = '', separator = ''] = match;
  const keyEnd = endOfMatch(match) - quote.length - gap.length - separator.length;
  let keyStart = match.index;
  while (keyStart > match.index - MAX_KEY && /[\w./-]/.test(text.charAt(keyStart - 1))) keyStart--;
  const key = text.slice(keyStart, keyEnd);
  const sensitivity = sensitivityOf(key);
  // In `arn:aws:secretsmanager:…:secret:name` and in our own marks, colons only join names.
  if (!sensitivity || (text[keyStart - 1] === ':' && whole.endsWith(':'))) return [];

  if (text.endsWith('--from-file=', keyStart)) return [];

  const at = endOfMatch(match);
  const isSpaced = /\s/.test(text.charAt(at));
  if (separator === '=' && isSpaced && !gap) return [];
  const place = placeOf(text, keyStart);
  const isQuotedName = quote !== '' && isSpaced && !place.opensLine && !/^ ["'\d]/.test(text.slice(at, at + 2));
  const isProse = separator === ':' ? proseTest(key, sensitivity, place.opensLine, isSpaced, isQuotedName) : undefined;
  return maskValue(text, at, { ...sensitivity, ...place, isProse, inQuery: /[?&]/.test(text.charAt(keyStart - 1)) });
}

/** A colon also ends a clause, and joins an image to its tag. The less the key looks like one, the more we let stand. */
function proseTest(
  key: string,
  { kind }: Sensitivity,
  opensLine: boolean,
  isSpaced: boolean,
  isQuotedName: boolean,
): Setting['isProse'] {
  const isPath = key.includes('/') && !/^[\w-]+\.[\w.-]+\/[\w.-]+$/.test(key);
  const isObjectName = isPath || isQuotedName || (!opensLine && /^[a-z\d./]+-[a-z\d./-]+$/.test(key));
  if (!isSpaced && key.includes('/')) return (word) => isTagOrPort(word) || isWord(word);
  if (!isSpaced) return key.includes('-') ? isTagOrPort : undefined;
  if (isObjectName) return isWord;
  if (opensLine) return kind === 'password' ? undefined : opensMessage;
  return kind === 'password' ? opensMessage : isWord;
}

function readFlag(match: RegExpExecArray, text: string): Mask[] {
  const sensitivity = sensitivityOf(match[1] ?? '');
  const isProse = (word: string) => opensMessage(word) || /^(flag|option|or|and|to|for|with)$/.test(word);
  return sensitivity
    ? maskValue(text, endOfMatch(match), { ...sensitivity, column: Infinity, opensLine: false, isProse })
    : [];
}

/** `name: DB_PASSWORD` above `value: …`. */
function readNamedValue(match: RegExpExecArray, text: string): Mask[] {
  const [whole, name = ''] = match;
  const sensitivity = /^(proxy-)?authorization$/i.test(name) ? { kind: 'token' } : sensitivityOf(name);
  if (!sensitivity) return [];
  const setting = { ...sensitivity, ...placeOf(text, match.index + whole.toLowerCase().lastIndexOf('value')) };
  const masks = maskValue(text, endOfMatch(match), setting);
  const changed = masks[0] && searchFrom(CHANGED_VALUE, text, masks[0].end);
  return changed ? [...masks, ...maskValue(text, endOfMatch(changed), setting)] : masks;
}

function readBareVariable({ 1: name = '', 2: value = '', indices }: RegExpExecArray): Mask[] {
  const [start = 0, end = 0] = indices?.[2] ?? [];
  const sensitivity = sensitivityOf(name);
  return sensitivity && value.trim() && !isPlaceholder(value) ? [{ kind: sensitivity.kind, start, end }] : [];
}

function* valuesBeforeNames(text: string): Iterable<Mask> {
  for (const match of matchesOf(VALUE_THEN_NAME, text)) {
    const [whole, opening = '', name = ''] = match;
    const sensitivity = sensitivityOf(name);
    if (!sensitivity || /\s- +"?name"?:/.test(whole)) continue;
    for (const mask of maskValue(whole, opening.length, { ...sensitivity, ...placeOf(whole, 2) }))
      yield { ...mask, start: match.index + mask.start, end: match.index + mask.end };
  }
}

export const ASSIGNMENTS: readonly Rule[] = [
  fromEach(ASSIGNMENT, readAssignment),
  fromEach(FLAG, readFlag),
  fromEach(NAMED_VALUE, readNamedValue),
  fromEach(BARE_VARIABLE, readBareVariable),
  valuesBeforeNames,
];
