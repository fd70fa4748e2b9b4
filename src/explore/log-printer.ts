import { StringDecoder } from 'node:string_decoder';
import { applyMasks, printable, type Mask, type Redactor } from '../redact/index.ts';
import { lineTime } from '../scan/index.ts';

/** What the redactor gets to see before a line: enough for the header of a private key. */
const LOOK_BACK = 8192;

export interface LineFilter {
  readonly matches?: (line: string) => boolean;
  /** Milliseconds since the epoch. A line without a time goes with the one before it. */
  readonly since?: number;
  /** Only this many lines, the last. */
  readonly tail?: number;
  /** Without one, nothing is masked. */
  readonly redactor?: Redactor;
  readonly maxLineLength: number;
}

/** Filters and masks one log as it streams past. */
export class LogPrinter {
  private readonly decoder = new StringDecoder();
  private unfinished = '';
  private before = '';
  private kept: string[] = [];
  private isInRange: boolean | undefined;

  constructor(
    private readonly filter: LineFilter,
    private number: number,
    private readonly label: (line: number) => string,
    private readonly print: (text: string) => void,
  ) {}

  write(chunk: Buffer): void {
    const text = this.unfinished + this.decoder.write(chunk);
    const end = text.lastIndexOf('\n') + 1;
    this.unfinished = text.slice(end, end + this.filter.maxLineLength);
    if (end > 0) this.take(text.slice(0, end));
  }

  end(): void {
    if (this.unfinished) this.take(`${this.unfinished}\n`);
    if (this.kept.length > 0) this.print(this.kept.join(''));
  }

  private take(lines: string): void {
    const { matches, redactor, tail } = this.filter;
    const text = this.before + lines;
    const chosen: { start: number; end: number; number: number }[] = [];
    for (let start = this.before.length; start < text.length; this.number++) {
      const end = text.indexOf('\n', start);
      const line = text.slice(start, end);
      if (this.inRange(line) && (matches?.(line) ?? true)) chosen.push({ start, end, number: this.number });
      start = end + 1;
    }
    this.before = text.slice(-LOOK_BACK);
    const shown = tail === undefined ? chosen : chosen.slice(Math.max(0, chosen.length - tail));
    if (!shown[0]) return;

    const from = Math.max(0, shown[0].start - LOOK_BACK);
    const examined = text.slice(from, shown.at(-1)?.end);
    const masksAt = maskCursor(redactor?.find(examined) ?? []);
    const output = shown.map(({ start, end, number }) => {
      const masked = applyMasks(examined, masksAt(start - from, end - from), start - from, end - from);
      return `${printable(this.label(number) + masked.replace(/\r$/, ''))}\n`;
    });
    if (tail === undefined) this.print(output.join(''));
    else this.kept = [...this.kept, ...output].slice(-tail);
  }

  /** Lines before the first time are shown: nothing says that they are too old. */
  private inRange(line: string): boolean {
    const { since } = this.filter;
    const time = since === undefined ? undefined : lineTime(line, { time: since, known: false });
    if (since !== undefined && time !== undefined) this.isInRange = time >= since;
    return this.isInRange ?? true;
  }
}

/** The masks that touch each of a rising series of ranges, without searching all of them each time. */
function maskCursor(masks: readonly Mask[]): (start: number, end: number) => Mask[] {
  let first = 0;
  return (start, end) => {
    while ((masks[first]?.end ?? Infinity) <= start) first++;
    let last = first;
    while ((masks[last]?.start ?? Infinity) < end) last++;
    return masks.slice(first, last);
  };
}
