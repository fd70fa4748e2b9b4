import { countLineBreaks, NEWLINE, type Passage, type Span } from '../documents/index.ts';

/** Far more than a report shows: the redactor must see the `stringData:` or key header above those lines. */
const CONTEXT_BYTES = 4096;
/** One line that is kept to the end keeps all of its copy alive. */
const LONGEST_RUN = 16 * CONTEXT_BYTES;

/** A line of the chunk that is being scanned. */
export interface Hit extends Span {
  readonly number: number;
}

/** A line of a log, with what stands around it. */
export interface KeptLine {
  readonly number: number;
  readonly raw: string;
  place(): { passage: Passage; span: Span };
}

/** Few are ever quoted, so the lines before it stay bytes. */
class MatchedLine implements KeptLine {
  /** The line is the last of `bytes`. */
  constructor(
    private readonly bytes: Buffer,
    readonly number: number,
  ) {}

  get raw(): string {
    return this.bytes.toString('utf8', this.bytes.lastIndexOf(NEWLINE) + 1);
  }

  place() {
    const text = this.bytes.toString();
    const span = { start: text.lastIndexOf('\n') + 1, end: text.length };
    return { passage: { text, line: this.number - countLineBreaks(text) }, span };
  }
}

/**
 * Copies lines out of a chunk, each with the lines before it, and none after: those may be in the next chunk, and a
 * report must not depend on that. Lines that stand close together share one copy. `earlier` precedes the chunk.
 */
export function keepLines(hits: Iterable<Hit>, chunk: Buffer, earlier: Buffer): Map<Hit, KeptLine> {
  const runs: { start: number; end: number; hits: Hit[] }[] = [];
  for (const hit of [...hits].sort((a, b) => a.start - b.start)) {
    const run = runs.at(-1);
    const start = Math.max(hit.start - CONTEXT_BYTES, -earlier.length);
    if (run && start <= run.end && hit.end - run.start <= LONGEST_RUN) {
      run.end = hit.end;
      run.hits.push(hit);
    } else runs.push({ start, end: hit.end, hits: [hit] });
  }
  const kept = new Map<Hit, KeptLine>();
  for (const run of runs) {
    const copy = Buffer.allocUnsafeSlow(run.end - run.start);
    const filled = run.start < 0 ? earlier.copy(copy, 0, earlier.length + run.start) : 0;
    chunk.copy(copy, filled, Math.max(0, run.start), run.end);
    for (const hit of run.hits) {
      const from = hit.start - CONTEXT_BYTES - run.start;
      const start = from < 0 ? 0 : copy.indexOf(NEWLINE, from) + 1;
      kept.set(hit, new MatchedLine(copy.subarray(start, hit.end - run.start), hit.number));
    }
  }
  return kept;
}
