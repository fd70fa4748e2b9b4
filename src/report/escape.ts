// How text from a dump stays text in each kind of markup.
import { printable } from '../redact/index.ts';
import { oneLine } from './wording.ts';

const entity = (character: string) => `&#${character.codePointAt(0) ?? 0};`;

/** For HTML, SVG and XML, in text and in quoted attributes. */
export const escapeXml = (text: string): string => printable(text).replace(/[&<>"']/g, entity);

export const plainLine = (text: string): string => oneLine(printable(text));

/** ServiceNow takes what stands between `[code]` tags for HTML, even in a plain field. */
export const withoutCodeTags = (text: string): string => text.replace(/\[(?=\/?code\])/gi, '[ ');

const backticksAround = (text: string, least: number) =>
  '`'.repeat((text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length + 1), least));

export function markdownCode(text: string): string {
  const line = plainLine(text);
  const ticks = backticksAround(line, 1);
  const padding = line.includes('`') || line === '' ? ' ' : '';
  return `${ticks}${padding}${line}${padding}${ticks}`;
}

export function markdownBlock(text: string, language: string, indent = 0): string {
  const fence = backticksAround(text, 3);
  const lines = [fence + language, ...printable(text).split('\n'), fence];
  return lines.map((line) => ' '.repeat(indent) + line).join('\n');
}

/** Markup, a mention, a reference, a link, an emoji, a quick action, or the start of a list or heading. */
const LIVE_IN_MARKDOWN = /[\\`*_[\]<>|~&#!$@^{}]|%\S|(?<!\d):[\w+-]{1,40}:|:\/|www\.|^[/+=-]/i;

/** A backslash does not stop a mention or a link, so a word that could be either becomes code. */
export function escapeMarkdown(text: string): string {
  const words = plainLine(text).split(' ');
  return words
    .map((word) => {
      const core = word.replace(/[.,;:]$/, '');
      return LIVE_IN_MARKDOWN.test(word) ? markdownCode(core) + word.slice(core.length) : word;
    })
    .join(' ');
}

/** A table is split at `|` before its code is read, so a look-alike stands in. */
export const markdownCell = (text: string): string => escapeMarkdown(text.replaceAll('|', '¦'));

export const escapeMermaid = (text: string): string =>
  plainLine(text).replace(/[^\p{L}\p{N} ./-]/gu, (character) => entity(character).slice(1));

/** Markup, dashes that strike through, the colon of a link, emoticons, and `h1.` at the start of a line. */
const LIVE_IN_JIRA =
  /[\\{}[\]*_+^~|!#&<>@]|\?(?=\?)|(?<![a-z\d])-|-(?![a-z\d])|:(?=[^\s\d])|;(?=\))|\((?=(?:\S{1,2}|off|flag\w{0,3})\))|(?<=^(?:h\d|bq))\./gi;

export const escapeJira = (text: string): string => plainLine(text).replace(LIVE_IN_JIRA, entity);

/** Nothing can be escaped in such a block, so what would end it gets a space. */
export const jiraBlock = (text: string): string =>
  `{noformat}\n${printable(text).replace(/\{(?=noformat)/gi, '{ ')}\n{noformat}`;

/** Only an address that a browser would fetch as a page, and that has nothing to break out of a link with. */
export const safeUrl = (url = ''): string | undefined =>
  /^https?:\/\/[\w.~:/?#@!$&*+,;=%-]+$/i.test(url) ? url : undefined;
