import { searchFrom } from './mask.ts';

/** What the container runtime puts before each line of a log. */
export const STAMP = String.raw`(?:\d{4}-\d\d-\d\dT[\d:.Z+-]{8,27} (?:std(?:out|err) [FP] )?)?`;

const INDENT = new RegExp(String.raw`${STAMP}[ \t]*`, 'y');
const LEAD = new RegExp(String.raw`(?:^|\n)(${STAMP}[ \t]{0,120}(?:- |export )?)["']?$`);
const MAX_LEAD = 180;

export function lineEnd(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end < 0 ? text.length : end;
}

/** The column of what stands at `at`, if it is the first thing on its line. */
export function leadingColumn(text: string, at: number): number | undefined {
  const before = text.slice(Math.max(0, at - MAX_LEAD), at);
  const line = before.slice(Math.max(0, before.lastIndexOf('\n')));
  return line.length === MAX_LEAD ? undefined : LEAD.exec(line)?.[1]?.length;
}

/** Where the lines after the one at `from` stop being indented beyond `column`. */
export function blockEnd(text: string, from: number, column: number): number {
  let end = lineEnd(text, from);
  for (let next = end, blanks = 0; next < text.length && blanks < MAX_BLANKS;) {
    const start = next + 1;
    const indent = searchFrom(INDENT, text, start)?.[0].length ?? 0;
    const isBlank = /^[\r\n]?$/.test(text.charAt(start + indent));
    if (!isBlank && indent <= column) break;
    next = lineEnd(text, start);
    blanks = isBlank ? blanks + 1 : 0;
    if (!isBlank) end = next;
  }
  return end;
}

const MAX_BLANKS = 20;
