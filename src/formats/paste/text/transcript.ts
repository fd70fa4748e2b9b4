import { isUtf8 } from 'node:buffer';
import { stripVTControlCharacters } from 'node:util';
import type { Evidence } from '../../../contract/index.ts';
import { countLineBreaks, endOfLine, SourceFile, type Passage, type Span } from '../../../documents/index.ts';
import type { Mask, Redactor } from '../../../redact/index.ts';
import { decodeLines } from './decode.ts';
import { Line } from './line.ts';
import { splitRunOnTable, withoutMarkup, withoutPipes, withPlainQuotes } from './markup.ts';

const FENCE = /^\s{0,8}(?:`{3,8}|~{3,8})[\w-]{0,20}\s*$/;
const INLINE_FENCE =
  /\{(?:code|noformat)(?::[^}]{0,80})?\}|\[\/?code\]|<\/?pre(?: [^>]{0,200})?>|<\/?code(?: [^>]{0,200})?>|```/;
const PIPED_RULE = /^\|[-:| ]+\|$/;

/** Pasted text, freed of what terminals, mail and ticket systems add, and still quoted as the file has it. */
export class Transcript extends SourceFile {
  readonly lines: Line[] = [];
  private readonly spans: Span[] = [];
  private readonly concealed: Mask[] = [];
  private readonly commandLines: number[] = [];
  /** Lines that a document holds in another form than the file does. */
  private readonly rewritten = new Set<number>();
  /** Lines that the file has in an encoding or with a gutter. */
  private readonly decoded = new Set<number>();

  constructor(
    { input, path }: SourceFile,
    redactor: Redactor,
    readonly text: string,
  ) {
    super(input, path, redactor);
    redactor.notice?.(path, text);
    for (let start = 0; start < text.length; start = endOfLine(text, start) + 1)
      this.spans.push({ start, end: endOfLine(text, start) });
    const displayed = this.spans.map((_, at) => asDisplayed(this.rawLine(at + 1)));
    let last = 0;
    for (const [at, decoded] of decodeLines(displayed).entries()) {
      if (decoded === undefined) {
        this.spans[last] = { start: this.spans[last]?.start ?? 0, end: this.spans[at]?.end ?? 0 };
        continue;
      }
      last = at;
      const plain = withPlainQuotes(decoded);
      if (plain !== displayed[at]?.trimEnd()) this.decoded.add(at + 1);
      this.addLine(at + 1, plain);
    }
  }

  cite(line: Line, focus?: string): Evidence {
    const { start, end } = this.spanOf(line);
    const span = { start, end: line.lastNumber > line.number ? (this.spans[line.lastNumber - 1]?.end ?? end) : end };
    const next = this.commandLines.find((number) => number > line.number);
    const own = this.commandLines.findLast((number) => number <= line.number) ?? 1;
    const output = {
      start: this.spans[own - 1]?.start ?? 0,
      end: next ? (this.spans[next - 1]?.start ?? 0) : this.text.length,
    };
    const lineStart = this.spans[line.number - 1]?.start;
    const landmark = lineStart === undefined ? undefined : { at: lineStart, line: line.number };
    return super.quote({ text: this.text, line: 1, landmark, masks: () => this.concealed, output }, span, focus);
  }

  /** Says, in order, where each command starts. The lines around a quotation do not reach into another's output. */
  startCommand({ number }: Line): void {
    this.commandLines.push(number);
  }

  /** Keeps these lines out of every quotation, and out of the context around it. */
  conceal(lines: readonly Line[]): void {
    for (const line of lines.filter(({ text }) => text.trim())) {
      this.concealed.push({ ...this.spanOf(line), kind: 'secret' });
      const decoded = Buffer.from(line.text, 'base64');
      for (const value of [line.text, isUtf8(decoded) ? decoded.toString() : '']) this.redactor.remember?.('', value);
    }
  }

  /** The text of consecutive lines, each at its distance from the first, for a parser or the log scan. */
  join(lines: readonly Line[]): Buffer {
    const first = lines[0]?.number ?? 0;
    const texts: string[] = [];
    for (const { number, text } of lines) {
      texts[number - first] = text;
      if (!this.rawLine(number).includes(text.trim()) || !text.trim() !== !this.rawLine(number).trim())
        this.rewritten.add(number);
    }
    return Buffer.from(`${texts.join('\n')}\n`);
  }

  /** For a document or log within the text. A quotation stops short of a line that the file has differently. */
  override quote(passage: Passage, span: Span, focus?: string): Evidence {
    const { text } = passage;
    let start = span.start;
    let number = passage.line + countLineBreaks(text, 0, start);
    const raw = this.rawLine(number).trimEnd();
    if (this.decoded.has(number) || withoutPipes(raw) !== raw) return this.cite(new Line(this, number, ''), focus);
    const isInvented = !raw.includes(text.slice(start, endOfLine(text, start)).trim());
    if (isInvented && endOfLine(text, start) + 1 < span.end) [start, number] = [endOfLine(text, start) + 1, number + 1];
    let end = endOfLine(text, start);
    while (end < span.end && !this.rewritten.has(++number)) end = endOfLine(text, end + 1);
    return super.quote(passage, { start, end: Math.min(end, span.end) }, focus);
  }

  private rawLine(number: number): string {
    const { start = 0, end = 0 } = this.spans[number - 1] ?? {};
    return this.text.slice(start, end);
  }

  private spanOf({ number, text }: Line): Span {
    const span = this.spans[number - 1] ?? { start: 0, end: 0 };
    const at = text.trim() ? this.rawLine(number).indexOf(text.trim()) : -1;
    return at < 0 ? span : { start: span.start + at, end: span.start + at + text.trim().length };
  }

  private addLine(number: number, displayed: string): void {
    const text = withoutMarkup(displayed);
    if (text !== displayed || this.decoded.has(number)) this.rewritten.add(number);
    if (PIPED_RULE.test(text)) return;
    const pieces = FENCE.test(text) ? ['', ''] : text.split(INLINE_FENCE, 16);
    for (const [index, piece] of pieces.entries()) {
      if (index > 0) this.lines.push(new Line(this, number, '', true));
      if (piece || pieces.length === 1)
        for (const part of splitRunOnTable(withoutPipes(piece))) this.lines.push(new Line(this, number, part));
    }
  }
}

/** Plays back colour codes, window titles, carriage returns and backspaces. */
function asDisplayed(raw: string): string {
  const line = raw.replace(/\r{1,9}$/, '').replace(/[\u00a0\u2007\u202f]/g, ' ');
  if (!/[^\P{Cc}\t]/u.test(line)) return line;
  // eslint-disable-next-line no-control-regex -- a window title ends with a bell
  const plain = stripVTControlCharacters(line.replace(/\x1b\][^\x07\x1b]{0,300}\x07/g, '')).trimEnd();
  const typed: string[] = [];
  for (const character of plain.slice(plain.lastIndexOf('\r') + 1)) {
    if (character === '\b') typed.pop();
    else if (character === '\t' || character >= ' ') typed.push(character);
  }
  return typed.join('');
}
