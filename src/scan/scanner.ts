import type { Meter, Signature } from '../contract/index.ts';
import { NEWLINE } from '../documents/index.ts';
import { Folds, type Fold } from './folds.ts';
import { keepLines, type Hit } from './kept-line.ts';
import { stampOf, type Stamp } from './line-time.ts';
import { VerdictCache, type SuspectLine } from './matcher.ts';
import { Prefilter } from './prefilter.ts';
import { Tallies, type MinuteTally } from './tallies.ts';
import { Tails, type Tail } from './tails.ts';

/** Patterns see this much of a line, which bounds what a hostile one can cost. */
const MAX_MATCHED_BYTES = 16 * 1024;
/** A merged journal opens with a line or two about each node. */
const OPENING_LINES = 16;
const EMPTY = Buffer.alloc(0);

/** All that is kept of a log. */
export interface ScannedLog {
  readonly firstLine: number;
  readonly lineCount: number;
  readonly tail: Tail;
  /** Of the first line that has one. */
  readonly start: Stamp | undefined;
  readonly folds: readonly Fold[];
  readonly tallies: readonly MinuteTally[];
  /** Signatures that matched with more different captures than were kept. */
  readonly overflowed: readonly string[];
}

/** Matches all signatures and meters in one pass over each log. */
export class LogScanner {
  private readonly prefilter = new Prefilter<Signature | Meter>();
  private readonly cache = new VerdictCache();
  private readonly tails = new Tails();

  constructor(
    signatures: readonly (Signature | Meter)[],
    private readonly maxLineBytes: number,
  ) {
    for (const signature of new Set(signatures)) this.prefilter.add(signature.literals, signature);
  }

  /** `firstLine` is for a log that starts in the middle of a file. */
  open(firstLine = 1): LogScan {
    return new LogScan(this.prefilter, this.cache, this.tails, this.maxLineBytes, firstLine);
  }
}

/** One log being read. Chunks may end anywhere. */
export class LogScan {
  private readonly folds = new Folds();
  private readonly tallies = new Tallies();
  private start: Stamp | undefined;
  private unfinishedLine: Buffer = EMPTY;
  private tail: Buffer = EMPTY;
  private lineCount = 0;

  constructor(
    private readonly prefilter: Prefilter<Signature | Meter>,
    private readonly cache: VerdictCache,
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
    return {
      firstLine: this.firstLine,
      lineCount: this.lineCount,
      tail: this.tails.keep(this.tail),
      start: this.start,
      tallies: this.tallies.end(),
      folds: this.folds.end(),
      overflowed: [...this.folds.overflowed],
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
    let hit: Hit = { start: -1, end: -1, number: this.firstLine + this.lineCount - 1 };
    let line: { raw: string; seen: Hit; suspect?: SuspectLine; tried: (Signature | Meter)[] } | undefined;
    this.findStart(lines);
    this.prefilter.search(lines, (position, signature) => {
      if (!line || position > hit.end) {
        hit = lineAround(lines, position, hit);
        const seen = hit.end - hit.start > MAX_MATCHED_BYTES ? { ...hit, end: hit.start + MAX_MATCHED_BYTES } : hit;
        line = { raw: lines.toString('utf8', seen.start, seen.end), seen, suspect: undefined, tried: [] };
      }
      if (line.tried.includes(signature)) return;
      line.tried.push(signature);
      if ('read' in signature) {
        this.tallies.add(signature, line.raw, hit.number);
        return;
      }
      const match = (line.suspect ??= this.cache.lineOf(line.raw)).matchOf(signature);
      if (match) this.folds.count(signature, match, line.seen);
    });
    this.folds.settle((hits) => keepLines(hits, lines, this.tail));
    this.lineCount = lineAround(lines, lines.length - 1, hit).number - this.firstLine + 1;
    this.tail = this.tails.extend(this.tail, lines);
  }

  private findStart(lines: Buffer): void {
    for (let at = 0, seen = this.lineCount; !this.start && seen < OPENING_LINES && at < lines.length; seen++) {
      const end = lines.indexOf(NEWLINE, at);
      this.start = stampOf(lines.toString('utf8', at, Math.min(end, at + MAX_MATCHED_BYTES)));
      at = end + 1;
    }
  }
}

/** Walks on from an earlier line to the one that holds `position`. */
function lineAround(lines: Buffer, position: number, from: Hit): Hit {
  let { start, end, number } = from;
  while (end < position) {
    start = end + 1;
    end = lines.indexOf(NEWLINE, start);
    number++;
  }
  return { start, end, number };
}
