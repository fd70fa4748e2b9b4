import { Records, type LogRecord } from '../cluster/index.ts';
import type { LogOrigin, SkippedFile } from '../contract/index.ts';
import { SourceFile, splitDocuments, type Part } from '../documents/index.ts';
import type { InputFile, Limits } from '../input/index.ts';
import type { Redactor } from '../redact/index.ts';
import type { LogScanner } from '../scan/index.ts';

/** What all inputs of one run share. */
export interface Reading {
  readonly scanner: LogScanner;
  readonly redactor: Redactor;
  readonly limits: Limits;
  /** Still grows during the analysis, since documents are parsed on demand. */
  readonly skipped: SkippedFile[];
  readonly warnings: string[];
  /** Sees every log as it is scanned, since none is held. It may decline one by giving `undefined`. */
  readonly onLog?: (log: OpenedLog) => LogSink | undefined;
}

export interface OpenedLog {
  readonly source: SourceFile;
  /** As far as the file itself tells. `source` and `firstLine` identify the log even where this is refined later. */
  readonly origin: LogOrigin;
  readonly firstLine: number;
}

/** Takes a log as UTF-8, in chunks that may end anywhere. */
export interface LogSink<Result = void> {
  write(chunk: Buffer): void;
  end(): Result;
}

/** Where the formats put what they find in one input. */
export class Intake {
  /** By name. `''` is the cluster that the input is about. */
  readonly clusters = new Map<string, Records>();
  private readonly sources = new Map<string, SourceFile>();

  constructor(
    readonly input: number,
    readonly reading: Reading,
  ) {}

  /** The records of the cluster that the file at this path tells of. */
  recordsFor(path: string): Records {
    const name = /(?:^|\/)hostedcluster-([^/]+)\/(?:namespaces|cluster-scoped-resources)\//.exec(path)?.[1] ?? '';
    const records = this.clusters.get(name) ?? new Records();
    this.clusters.set(name, records);
    return records;
  }

  source(path: string): SourceFile {
    const source = this.sources.get(path) ?? new SourceFile(this.input, path, this.reading.redactor);
    this.sources.set(path, source);
    return source;
  }

  skip(path: string, category: SkippedFile['category'], reason: string, line?: number): void {
    this.reading.skipped.push({ input: this.input, file: path, ...(line !== undefined && { line }), category, reason });
  }

  /** Cuts YAML or JSON into its top-level values. `firstLine` is for bytes from the middle of a file. */
  split(path: string, bytes: Buffer, firstLine = 1): Part[] {
    const onDamage = (line: number, reason: string) => {
      this.skip(path, 'damaged', `Part of it is not valid YAML or JSON: ${reason}.`, line);
    };
    return [...splitDocuments(bytes, { source: this.source(path), limits: this.reading.limits, onDamage }, firstLine)];
  }

  /** The one way to read a log: `end` records it. `firstLine` is for a log that starts in the middle of a file. */
  openLog(path: string, origin: LogOrigin, firstLine = 1): LogSink<LogRecord> {
    const source = this.source(path);
    const scan = this.reading.scanner.open(firstLine);
    const tap = this.reading.onLog?.({ source, origin, firstLine });
    return {
      write: (chunk) => {
        scan.write(chunk);
        tap?.write(chunk);
      },
      end: () => {
        tap?.end();
        const log = { source, origin, scanned: scan.end() };
        this.recordsFor(path).logs.push(log);
        return log;
      },
    };
  }

  /** Reads a whole file as a log, unless it is empty. */
  async readLog(file: InputFile, origin: LogOrigin): Promise<LogRecord | undefined> {
    if (file.head.length === 0) return undefined;
    const log = this.openLog(file.path, origin);
    for await (const chunk of file.chunks()) log.write(chunk);
    return log.end();
  }
}
