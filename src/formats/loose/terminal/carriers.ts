import { findPrompt } from './prompts.ts';

/** A file's lines. One is `undefined` where its text has gone onto the line before. */
type Lines = readonly (string | undefined)[];

/** Undoes what mail, web pages, CI logs and editors did to a text as a whole. Every line keeps its place. */
export const withoutCarrier = (lines: readonly string[]): Lines =>
  [fromQuotedPrintable, fromHtml, withoutStamps, withoutLineNumbers, singleSpaced].reduce<Lines>(
    (text, undo) => undo(text),
    lines,
  );

function fromQuotedPrintable(lines: Lines): Lines {
  const start = lines.findIndex((line = '') => /^Content-Transfer-Encoding: quoted-printable/i.test(line));
  if (start < 0) return lines;
  const decoded = [...lines];
  for (let at = start + 1; at < lines.length; at++) {
    const first = at;
    while (lines[at]?.endsWith('=') && at + 1 < lines.length) decoded[++at] = undefined;
    decoded[first] = lines
      .slice(first, at + 1)
      .map((line) => line?.replace(/=$/, ''))
      .join('')
      .replace(/(?:=[0-9A-F]{2}){1,999}/g, (bytes) => Buffer.from(bytes.replaceAll('=', ''), 'hex').toString())
      .replace(/[\r\n]/g, ' ');
  }
  return decoded;
}

const ENTITIES = new Map(
  Object.entries({ lt: '<', gt: '>', quot: '"', '#34': '"', apos: "'", '#39': "'", '#x27': "'", nbsp: ' ', amp: '&' }),
);
const STYLING_TAG = /<\/?(?:span|div|p|br|b|strong|em|a|font|html|body|details)(?: [^<>]{0,300})?\/?>/g;
const SUMMARY = /<summary>(?:<code>|`)?([^<`]{1,300})(?:<\/code>|`)?<\/summary>/;

function fromHtml(lines: Lines): Lines {
  // Objects hold HTML too, but indented, within strings.
  if (!lines.some((line = '') => !line.startsWith(' ') && /<(?:pre|details|summary)[ >]/.test(line))) return lines;
  return lines.map((line) =>
    line
      ?.replace(STYLING_TAG, '')
      .replace(SUMMARY, (_, title: string) => (findPrompt(title, false) ? title : `${title}:`))
      .replace(/&([#\w]{2,4});/g, (entity, name: string) => ENTITIES.get(name) ?? entity),
  );
}

const OPENS_OUTPUT = /^\s*(?:NAME(?:SPACE)? |Name: |apiVersion: )/;

const isCommand = (text = '') => findPrompt(text, false)?.before === '';

/** As GitHub Actions, Azure Pipelines and Jenkins put them before every line. */
const STAMP = /^(?:\[?\d{4}-\d\d-\d\dT[\d:.]{8,18}Z\]?|\[\d\d:\d\d:\d\d\]|\d\d:\d\d:\d\d )(?: |$)/;

/** A container's log has such stamps too, but no table under a command. */
export const isStampedSession = (lines: Lines): boolean =>
  lines.some(
    (line = '', at) =>
      STAMP.test(line) && OPENS_OUTPUT.test(unstamped(line)) && isCommand(unstamped(lines[at - 1] ?? '')),
  );

const unstamped = (line: string) => line.replace(STAMP, '');

const withoutStamps = (lines: Lines) =>
  isStampedSession(lines) ? lines.map((line) => line && unstamped(line)) : lines;

const NUMBERED = /^ {0,5}(\d{1,4})(?:\t| ?[│|] ?| |$)/;

/** The numbers that a code viewer or `cat -n` puts before a listing. */
function withoutLineNumbers(lines: Lines): Lines {
  const numberAt = (at: number) => Number(NUMBERED.exec(lines[at] ?? '')?.[1]);
  const bare = [...lines];
  for (let start = 0; start < lines.length; start++) {
    if (numberAt(start) !== 1 || numberAt(start + 1) !== 2) continue;
    const first = lines[start]?.replace(NUMBERED, '') ?? '';
    if (!isCommand(first) && !OPENS_OUTPUT.test(first)) continue;
    for (let at = start; numberAt(at) === at - start + 1; at++) bare[at] = lines[at]?.replace(NUMBERED, '');
  }
  return bare;
}

/** Mail programs and word processors make a paragraph of every line. */
function singleSpaced(lines: Lines): Lines {
  const isDoubled =
    lines.every((line, at) => !line || !lines[at + 1]) &&
    lines.some((line = '', at) => OPENS_OUTPUT.test(line) && lines[at + 2]);
  if (!isDoubled) return lines;
  const single = [...lines];
  for (let at = 1; at < single.length; at++)
    if (single[at] === '' && single[at - 1] !== undefined) single[at] = undefined;
  return single;
}
