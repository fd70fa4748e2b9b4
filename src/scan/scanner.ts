import type { Signature } from '../contract/index.ts';
import { countNewlines, NEWLINE, type Passage, type Span } from '../documents/index.ts';
import { lineText } from './line-text.ts';
import { Prefilter } from './prefilter.ts';
import { Tails, type Tail } from './tails.ts';

/** How many different captures one signature keeps in one log. The least recently seen make room. */
const MAX_FOLDS = 64;
const CONTEXT_LINES = 2;
const MAX_CONTEXT_BYTES = 1024;
/** Patterns see this much of a line, which bounds what a hostile one can cost. */
const MAX_MATCHED_BYTES = 16 * 1024;
const EMPTY = Buffer.alloc(0);

/** A line with a few around it. */
export interface KeptLine {
  readonly passage: Passage;
  readonly span: Span;
  readonly number: number;
}

export interface Fold {
  readonly signature: string;
  readonly captures: Record<string, string | undefined>;
  readonly count: number;
  readonly first: KeptLine;
  readonly last: KeptLine;
}

/** All that is kept of a log. */
export interface ScannedLog {
  readonly firstLine: number;
  readonly lineCount: number;
  readonly tail: Tail;
  readonly folds: readonly Fold[];
  /** Signatures that matched with more different captures than were kept. */
  readonly overflowed: readonly string[];
}

/** Matches every analyzer's signatures in one pass over each log. */
export class LogScanner {
  private readonly prefilter = new Prefilter<Signature>();
  private readonly tails = new Tails();

  constructor(
    signatures: readonly Signature[],
    private readonly maxLineBytes: number,
  ) {
    for (const signature of new Set(signatures)) this.prefilter.add(signature.literals, signature);
  }

  /** `firstLine` is for a log that starts in the middle of a file. */
  open(firstLine = 1): LogScan {
    return new LogScan(this.prefilter, this.tails, this.maxLineBytes, firstLine);
  }
}

interface Hit extends Span {
  readonly number: number;
}

interface OpenFold {
  readonly captures: Fold['captures'];
  count: number;
  first: KeptLine;
  last: KeptLine;
}

/** One log being read. Chunks may end anywhere. */
export class LogScan {
  private readonly folds = new Map<Signature, Map<string, OpenFold>>();
  private readonly overflowed = new Set<string>();
  private unfinishedLine: Buffer = EMPTY;
  private tail: Buffer = EMPTY;
  private lineCount = 0;

  constructor(
    private readonly prefilter: Prefilter<Signature>,
    private readonly tails: Tails,
    private readonly maxLineBytes: number,
    private readonly firstLine: number,
  ) {}

  write(chunk: Buffer): this {
    const wholeLinesEnd = chunk.lastIndexOf(NEWLINE) + 1;
    let start = 0;
    if (wholeLinesEnd > 0 && this.unfinishedLine.length > 0) {
      start = chunk.indexOf(NEWLINE) + 1;
      this.finishLine(chunk.subarray(0, start - 1));
    }
    if (start < wholeLinesEnd) this.scan(chunk.subarray(start, wholeLinesEnd));
    this.continueLine(chunk.subarray(wholeLinesEnd));
    return this;
  }

  end(): ScannedLog {
    if (this.unfinishedLine.length > 0) this.finishLine(EMPTY);
    const folds = [...this.folds].flatMap(([{ id }, byCaptures]) =>
      [...byCaptures.values()].map((fold) => ({ signature: id, ...fold })),
    );
    return {
      firstLine: this.firstLine,
      lineCount: this.lineCount,
      tail: this.tails.keep(this.tail),
      folds: folds.sort((a, b) => a.last.number - b.last.number || (a.signature < b.signature ? -1 : 1)),
      overflowed: [...this.overflowed],
    };
  }

  private continueLine(bytes: Buffer): void {
    const room = this.maxLineBytes - this.unfinishedLine.length;
    if (room > 0 && bytes.length > 0)
      this.unfinishedLine = Buffer.concat([this.unfinishedLine, bytes.subarray(0, room)]);
  }

  private finishLine(rest: Buffer): void {
    this.continueLine(rest);
    this.scan(Buffer.concat([this.unfinishedLine, Buffer.of(NEWLINE)]));
    this.unfinishedLine = EMPTY;
  }

  /** `lines` ends with a line break. */
  private scan(lines: Buffer): void {
    const latest = new Map<OpenFold, Hit>();
    const tried = new Set<Signature>();
    let hit: Hit = { start: 0, end: -1, number: this.firstLine + this.lineCount };
    let text = '';
    this.prefilter.search(lines, (position, signature) => {
      if (position > hit.end) {
        const start = lines.lastIndexOf(NEWLINE, position) + 1;
        const number = hit.number + countNewlines(lines, hit.start, start);
        hit = { start, end: lines.indexOf(NEWLINE, position), number };
        text = lineText(lines.toString('utf8', start, Math.min(hit.end, start + MAX_MATCHED_BYTES)));
        tried.clear();
      }
      if (tried.has(signature)) return;
      tried.add(signature);
      const match = signature.pattern.exec(text);
      if (match) latest.set(this.count(signature, { ...match.groups }, lines, hit), hit);
    });
    // Only now, because a line that repeats all the time would otherwise be copied every time.
    for (const [fold, last] of latest) if (fold.last.number !== last.number) fold.last = this.keepLine(lines, last);
    this.lineCount = hit.number - this.firstLine + countNewlines(lines, hit.start);
    this.tail = this.tails.extend(this.tail, lines);
  }

  private count(signature: Signature, captures: Fold['captures'], lines: Buffer, hit: Hit): OpenFold {
    const byCaptures = this.folds.get(signature) ?? new Map<string, OpenFold>();
    this.folds.set(signature, byCaptures);
    const key = Object.values(captures).join('\0');
    let fold = byCaptures.get(key);
    if (!fold) {
      const line = this.keepLine(lines, hit);
      fold = { captures, count: 0, first: line, last: line };
    }
    fold.count++;
    byCaptures.delete(key);
    byCaptures.set(key, fold);
    if (byCaptures.size > MAX_FOLDS) {
      byCaptures.delete(byCaptures.keys().next().value ?? '');
      this.overflowed.add(signature.id);
    }
    return fold;
  }

  /** Keeps the lines before, and none after: those may be in the next chunk, and a report must not depend on that. */
  private keepLine(lines: Buffer, { start, end, number }: Hit): KeptLine {
    const near = lines.subarray(Math.max(0, start - MAX_CONTEXT_BYTES), start);
    const preceding =
      near.length < MAX_CONTEXT_BYTES
        ? Buffer.concat([this.tail.subarray(near.length - MAX_CONTEXT_BYTES), near])
        : near;
    const wholeLines = preceding
      .toString()
      .split('\n')
      .slice(preceding.length < MAX_CONTEXT_BYTES ? 0 : 1, -1);
    const context = wholeLines.slice(-CONTEXT_LINES);
    const before = context.map((line) => `${line}\n`).join('');
    const text = [before, lines.toString('utf8', start, Math.min(end, start + MAX_MATCHED_BYTES))].join('');
    return {
      passage: { text, line: number - context.length },
      span: { start: before.length, end: text.length },
      number,
    };
  }
}
