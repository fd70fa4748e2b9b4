import { NEWLINE } from '../documents/index.ts';

const FULL_TAIL = 16 * 1024;
const SHORTEST_TAIL = 512;
const BUDGET = 48 * 1024 * 1024;

export interface Tail {
  /** Whole lines, except that a single line longer than a tail keeps only its start. */
  bytes: Buffer;
}

/** Keeps the end of every log under one budget: the more logs there are, the shorter their tails. */
export class Tails {
  private readonly kept: Tail[] = [];
  private length = FULL_TAIL;
  private total = 0;

  /** A copy of the end of `previous` followed by `lines`. A slice would keep its whole chunk alive. */
  extend(previous: Buffer, lines: Buffer): Buffer {
    const isEnough = lines.length > this.length || previous.length === 0;
    return lastLines(isEnough ? lines : Buffer.concat([previous, lines]), this.length);
  }

  keep(bytes: Buffer): Tail {
    const tail = { bytes };
    this.kept.push(tail);
    this.total += bytes.length;
    if (this.total > BUDGET && this.length > SHORTEST_TAIL) this.halve();
    return tail;
  }

  private halve(): void {
    this.length /= 2;
    for (const tail of this.kept) tail.bytes = lastLines(tail.bytes, this.length);
    this.total = this.kept.reduce((sum, { bytes }) => sum + bytes.length, 0);
  }
}

function lastLines(lines: Buffer, length: number): Buffer {
  if (lines.length <= length) return Buffer.from(lines);
  const start = lines.indexOf(NEWLINE, lines.length - length - 1) + 1;
  if (start < lines.length) return Buffer.from(lines.subarray(start));
  const lastLine = lines.lastIndexOf(NEWLINE, lines.length - 2) + 1;
  return Buffer.concat([lines.subarray(lastLine, lastLine + length - 1), Buffer.of(NEWLINE)]);
}
