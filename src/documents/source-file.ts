import { stripVTControlCharacters } from 'node:util';
import type { Evidence } from '../contract/index.ts';
import { applyMasks, type Mask, type Redactor } from '../redact/index.ts';
import { countLineBreaks, endOfLine, startOfLine } from './newlines.ts';

const MAX_QUOTE = 400;
const MAX_QUOTED_LINES = 40;
const CONTEXT_LINES = 2;
const MAX_CONTEXT_LINES = 12;
const MAX_CONTEXT_WIDTH = 240;
/** How far around a quotation the redactor looks for what introduces or ends a credential. */
const SURROUNDINGS = 8192;
const MAX_EXAMINED = 65_536;

/** A part of a file that is held in memory. */
export interface Passage {
  readonly text: string;
  /** The file's line on which `text` starts. */
  readonly line: number;
  /** What is secret for where it stands, whatever it looks like. */
  readonly masks?: () => readonly Mask[];
}

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** One file of one input, and the only way from its text into a report. */
export class SourceFile {
  constructor(
    readonly input: number,
    readonly path: string,
    private readonly redactor: Redactor,
  ) {}

  /** Masks first and cuts afterwards: half a credential is no longer recognised. */
  quote(passage: Passage, span: Span, focus?: string): Evidence {
    const { text } = passage;
    const start = span.start + Math.max(0, text.slice(span.start, span.end).search(/\S/));
    const end = Math.min(span.end, start + MAX_EXAMINED, linesOn(text, start, MAX_QUOTED_LINES));
    const around = { start: Math.max(0, start - SURROUNDINGS), end: Math.min(text.length, end + SURROUNDINGS) };
    const masks = this.masksIn(passage, around);
    const masked = (from: number, to: number) => printable(applyMasks(text, masks, from, to));

    const line = passage.line + countLineBreaks(text, 0, start);
    const isCut = text.slice(end, span.end).trim() !== '';
    const quote = shorten(fold(masked(start, end)) + (isCut ? '…' : ''), focus && fold(focus));

    const first = Math.max(around.start, linesBack(text, start, CONTEXT_LINES));
    const last = Math.min(around.end, linesOn(text, end - 1, CONTEXT_LINES + 1));
    const lines = masked(first, last).trimEnd().split('\n').slice(0, MAX_CONTEXT_LINES).map(clip);
    const context = { line: line - countLineBreaks(text, first, start), lines };
    return { input: this.input, file: this.path, line, quote, ...(lines.length > 1 && { context }) };
  }

  private masksIn(passage: Passage, { start, end }: Span): Mask[] {
    const found = this.redactor.find(passage.text.slice(start, end));
    return found
      .map((mask) => ({ ...mask, start: mask.start + start, end: mask.end + start }))
      .concat(passage.masks?.() ?? [])
      .sort((a, b) => a.start - b.start);
  }
}

function linesBack(text: string, at: number, count: number): number {
  const start = startOfLine(text, at);
  return count === 0 || start === 0 ? start : linesBack(text, start - 1, count - 1);
}

function linesOn(text: string, at: number, count: number): number {
  const end = endOfLine(text, at);
  return count === 1 || end === text.length ? end : linesOn(text, end + 1, count - 1);
}

const printable = (text: string) => stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, '');
const fold = (text: string) => text.replace(/\s+/g, ' ').trim();
const clip = (line: string) =>
  line.length > MAX_CONTEXT_WIDTH ? `${cut(line, 0, MAX_CONTEXT_WIDTH)}…` : line.trimEnd();

/** Keeps the opening, which must stand on the cited line, and the focus if that would be lost. */
function shorten(text: string, focus: string | undefined): string {
  if (text.length <= MAX_QUOTE) return text;
  const opening = 60;
  const at = focus ? findLoosely(text, focus) : -1;
  const isInView = at < 2 * opening || at + (focus?.length ?? 0) <= MAX_QUOTE;
  if (isInView) return `${cut(text, 0, MAX_QUOTE)}…`;
  const from = Math.min(at - 20, text.length - (MAX_QUOTE - opening));
  const to = from + MAX_QUOTE - opening;
  return `${cut(text, 0, opening)}…${cut(text, from, to)}${to < text.length ? '…' : ''}`;
}

/** The file may escape quotes and line breaks that the focus has plain, so fall back on its longest plain run. */
function findLoosely(text: string, focus: string): number {
  const [longest = ''] = focus.split(/["'\\<>&]/).sort((a, b) => b.length - a.length);
  const exact = text.indexOf(focus);
  if (exact >= 0) return exact;
  const part = text.indexOf(longest.slice(0, 40));
  return part < 0 ? -1 : part - focus.indexOf(longest);
}

/** A slice that leaves neither half a mask nor half a surrogate pair. */
function cut(text: string, start: number, end: number): string {
  const outsideMask = (at: number) => {
    const open = text.lastIndexOf('[redacted', at - 1);
    const close = open < 0 ? -1 : text.indexOf(']', open);
    return at > open && close >= at && close - open < 40 ? close + 1 : at;
  };
  return text.slice(outsideMask(start), outsideMask(end)).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
}
