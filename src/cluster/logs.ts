import type { Evidence, Level, Log, LogLine, LogMatch, LogOrigin, Moment, Tally } from '../contract/index.ts';
import { countLineBreaks, endOfLine, type Passage, type SourceFile, type Span } from '../documents/index.ts';
import { watchMemory } from '../memory.ts';
import { foldContinuations, lineLevel, lineText, lineTime, timeOfStamp, type KeptLine } from '../scan/index.ts';
import { ClockedMoment, type Clock, type Instant } from './clock.ts';
import type { LogRecord } from './records.ts';

const NEVER: Moment = { time: () => undefined, age: () => undefined, isYoungerThan: () => false };

const AUDIT_ENTRY = /^\{"kind":"Event","apiVersion":"audit\.k8s\.io\//;
const AUDIT_BODY = /,"(?:request|response)Object":/;

class PassageLine implements KeptLine {
  constructor(
    private readonly passage: Passage,
    private readonly span: Span,
    readonly number: number,
  ) {}

  get raw(): string {
    return this.passage.text.slice(this.span.start, this.span.end);
  }

  place() {
    return { passage: this.passage, span: this.span };
  }
}

/** A line with none around it. */
const alone = (text: string, number: number) =>
  new PassageLine({ text, line: number }, { start: 0, end: text.length }, number);

class KeptLogLine extends ClockedMoment implements LogLine {
  readonly number: number;
  readonly details: LogLine[] = [];
  private cleaned: string | undefined;

  constructor(
    private readonly kept: KeptLine,
    private readonly source: SourceFile,
    clock: Clock,
  ) {
    super(clock);
    watchMemory();
    this.number = kept.number;
  }

  get text(): string {
    return (this.cleaned ??= lineText(this.kept.raw));
  }

  get level(): Level | undefined {
    return lineLevel(this.text);
  }

  cite(focus?: string): Evidence {
    const time = this.time();
    // The bodies in an audit log hold whole objects, Secrets and tokens among them.
    const { raw } = this.kept;
    const shown = AUDIT_ENTRY.test(raw) ? alone(raw.split(AUDIT_BODY, 1).join(), this.number) : this.kept;
    const { passage, span } = shown.place();
    const evidence = this.source.quote(passage, span, focus);
    return { ...evidence, ...(time !== undefined && { time: new Date(time).toISOString() }), fromLog: true };
  }

  protected instant(): Instant {
    return lineTime(this.kept.raw, this.clock.now);
  }
}

/** What the scan kept of a log, set against the cluster's clock. */
export class KeptLog implements Log {
  readonly origin: LogOrigin;
  readonly file: string;
  readonly lineCount: number;
  readonly matches: readonly LogMatch[];
  private tailLines: KeptLogLine[] | undefined;
  private datedTallies: Tally[] | undefined;
  private tailEntries: LogLine[] | undefined;

  constructor(
    readonly record: LogRecord,
    private readonly clock: Clock,
  ) {
    const { source, scanned } = record;
    this.origin = record.origin;
    this.file = source.path;
    this.lineCount = scanned.lineCount;
    this.matches = scanned.folds.map(({ signature, captures, count, ...kept }) => {
      const last = new KeptLogLine(kept.last, source, clock);
      return {
        signature,
        log: this,
        captures,
        count,
        first: new KeptLogLine(kept.first, source, clock),
        last,
        linesAfter: scanned.firstLine + scanned.lineCount - 1 - last.number,
        cite: (focus = Object.values(captures).find(Boolean)) => ({ ...last.cite(focus), ...(count > 1 && { count }) }),
      };
    });
  }

  get tail(): readonly KeptLogLine[] {
    return (this.tailLines ??= this.readTail());
  }

  get entries(): readonly LogLine[] {
    return (this.tailEntries ??= foldContinuations(this.tail));
  }

  get start(): number | undefined {
    const { start } = this.record.scanned;
    return start && timeOfStamp(start, this.clock.now);
  }

  get tallies(): readonly Tally[] {
    return (this.datedTallies ??= this.record.scanned.tallies.flatMap(({ line, hasYear, ...tally }): Tally | [] => {
      const from = timeOfStamp({ time: tally.from, hasYear }, this.clock.now);
      if (from === undefined) return [];
      const quoted = new KeptLogLine(alone(line.text, line.number), this.record.source, this.clock);
      return { ...tally, log: this, from, to: from + tally.to - tally.from, cite: (focus) => quoted.cite(focus) };
    }));
  }

  get end(): Moment {
    return this.tail.findLast((line) => line.time() !== undefined) ?? NEVER;
  }

  private readTail(): KeptLogLine[] {
    const { source, scanned } = this.record;
    const text = scanned.tail.bytes.toString();
    const passage = { text, line: scanned.firstLine + scanned.lineCount - countLineBreaks(text) };
    const lines: KeptLogLine[] = [];
    for (let start = 0, number = passage.line; start < text.length; number++) {
      const span = { start, end: endOfLine(text, start) };
      if (text.slice(start, span.end).trim())
        lines.push(new KeptLogLine(new PassageLine(passage, span, number), source, this.clock));
      start = span.end + 1;
    }
    return lines;
  }
}
