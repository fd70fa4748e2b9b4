import type { Evidence } from '../contract/index.ts';
import { applyMasks, printable, shortened, type Mask, type Redactor } from '../redact/index.ts';
import { countLineBreaks, endOfLine, startOfLine } from './newlines.ts';

const MAX_QUOTE = 400;
/** A quotation up to this long is shown whole everywhere, so it need not say what its focus is. */
const SHORT_QUOTE = 100;
const MAX_QUOTED_LINES = 60;
const CONTEXT_LINES = 2;
const MAX_CONTEXT_LINES = 12;
const MAX_CONTEXT_WIDTH = 240;
/** How far around a quotation the redactor looks for what introduces or ends a credential. */
const SURROUNDINGS = 8192;
/** The surroundings reach on to a multiple of this, so that neighbouring quotations have the same. */
const GRID = 4096;
const MAX_EXAMINED = 65_536;
/** Structured loggers put these after the error, where they would pass for the end of the message. */
const TRAILING_STACK = /(?<=.{40}),? ?"?(?:stacktrace|stack_trace|errorVerbose)"?[:=] ?"(?:[^"\\]|\\.){100,}"\}?$/;

/** A part of a file that is held in memory. */
export interface Passage {
  readonly text: string;
  /** The file's line on which `text` starts. */
  readonly line: number;
  /** The start of a line at or before what is quoted, which spares counting from the top of a long text. */
  readonly landmark?: { readonly at: number; readonly line: number };
  /** What is secret for where it stands, whatever it looks like. */
  readonly masks?: () => readonly Mask[];
  /** The one command, with its output, to which the lines around a quotation are confined. */
  readonly output?: Span;
}

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** One file of one input, and the only way from its text into a report. */
export class SourceFile {
  private latest: { text: string; masks: Mask[] } | undefined;

  constructor(
    readonly input: number,
    readonly path: string,
    readonly redactor: Redactor,
  ) {}

  /** Masks first and cuts afterwards: half a credential is no longer recognised. */
  quote(passage: Passage, span: Span, focus = ''): Evidence {
    const { text, landmark = { at: 0, line: passage.line } } = passage;
    const { start, end } = quotable(text, span, focus);
    const around = {
      start: Math.max(0, Math.floor((start - SURROUNDINGS) / GRID) * GRID),
      end: Math.min(text.length, Math.ceil((end + SURROUNDINGS) / GRID) * GRID),
    };
    const masks = this.masksIn(passage, around);
    const masked = (from: number, to: number) => printable(applyMasks(text, masks, from, to));

    const line = landmark.line + countLineBreaks(text, landmark.at, start);
    const isCut = text.slice(end, span.end).trim() !== '';
    const quoted = excerpt(fold(masked(start, end)) + (isCut ? '…' : ''), fold(focus));

    const { output = around } = passage;
    const first = Math.max(around.start, output.start, linesBack(text, start, CONTEXT_LINES));
    const last = Math.min(around.end, Math.max(end, output.end), linesOn(text, end - 1, CONTEXT_LINES + 1));
    const lines = masked(first, last)
      .trimEnd()
      .split('\n', MAX_CONTEXT_LINES)
      .map((one) => shortened(one.trimEnd(), MAX_CONTEXT_WIDTH));
    const context = { line: line - countLineBreaks(text, first, start), lines };
    return { input: this.input, file: this.path, line, ...quoted, ...(lines.length > 1 && { context }) };
  }

  private masksIn(passage: Passage, { start, end }: Span): Mask[] {
    return this.find(passage.text.slice(start, end))
      .map((mask) => ({ ...mask, start: mask.start + start, end: mask.end + start }))
      .concat(passage.masks?.() ?? [])
      .sort((a, b) => a.start - b.start);
  }

  /** The rules give the same for the same text. Only a value that the redactor has learnt since can add a mask. */
  private find(text: string): Mask[] {
    const { redactor, latest } = this;
    const isCovered = ({ start, end }: Span) => latest?.masks.some((mask) => mask.start <= start && end <= mask.end);
    if (latest?.text === text && redactor.findKnown?.(text).every(isCovered)) return latest.masks;
    this.latest = { text, masks: redactor.find(text) };
    return this.latest.masks;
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

/** As much of a span as one quotation can hold: from its start, or from the focus if that lies too far down. */
function quotable(text: string, span: Span, focus: string): Span {
  const from = (at: number) => {
    const start = at + Math.max(0, text.slice(at, span.end).search(/\S/));
    return { start, end: Math.min(span.end, start + MAX_EXAMINED, linesOn(text, start, MAX_QUOTED_LINES)) };
  };
  const opening = from(span.start);
  const at = opening.end < span.end ? span.start + findLoosely(text.slice(span.start, span.end), focus).start : 0;
  return at > opening.end ? from(Math.max(opening.end, startOfLine(text, at), at - MAX_QUOTE)) : opening;
}

const fold = (text: string) => text.replace(/\s+/g, ' ').trim();

/** The focus is given as the quotation has it, masks and escapes included, so that a later cut can keep it too. */
function excerpt(text: string, wanted: string): Pick<Evidence, 'quote' | 'focus'> {
  const { start, end } = findLoosely(text, wanted);
  const focus = text.slice(start, end);
  const stack = text.length > MAX_QUOTE ? text.search(TRAILING_STACK) : -1;
  const quote = shortened(stack > 0 && stack >= end ? `${text.slice(0, stack)}…` : text, MAX_QUOTE, focus);
  return { quote, ...(focus && quote.length > SHORT_QUOTE && quote.includes(focus) && { focus }) };
}

/** The file may escape or mask what the focus has plain, so fall back on its longest plain run that is there. */
function findLoosely(text: string, focus: string): Span {
  const runs = focus.split(/["'\\<>&\n]/).sort((a, b) => b.length - a.length);
  const found = [focus, ...runs, runs[0]?.slice(0, 40)].find((run) => run && text.includes(run)) ?? '';
  const start = text.indexOf(found);
  return { start, end: start + found.length };
}
