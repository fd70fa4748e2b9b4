import { Records, type LogRecord } from '../cluster/index.ts';
import type { LogOrigin, Product, SkippedFile } from '../contract/index.ts';
import { SourceFile, splitDocuments, type DocumentContext, type Part } from '../documents/index.ts';
import type { InputFile, InputVisitor, Limits } from '../input/index.ts';
import { hasRoomFor, OutOfMemory } from '../memory.ts';
import type { Redactor } from '../redact/index.ts';
import type { LogScanner } from '../scan/index.ts';
import type { WholeList } from './objects.ts';

/** What all inputs of one run share. */
export interface Reading {
  readonly scanner: LogScanner;
  readonly redactor: Redactor;
  readonly products: readonly Product[];
  readonly limits: Limits;
  /** Still grows during the analysis, since documents are parsed on demand. */
  readonly skipped: SkippedFile[];
  readonly warnings: string[];
  /** Sees every log as it is scanned, since none is held. It may decline one by giving `undefined`. */
  readonly onLog?: (log: OpenedLog) => LogSink | undefined;
  /** Stands between an input and the formats, for a command that wants other files than an analysis does. */
  readonly intercept?: (formats: InputVisitor, input: number) => InputVisitor;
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

/** One collector's root, or one folder of loose files: the least that is sure to tell of a single cluster. */
export interface Site {
  readonly input: number;
  /** A prefix of its files' paths: empty, or ending in `/`. */
  readonly root: string;
  readonly records: Records;
  /** The collectors that wrote it, by name. */
  readonly collectors: Set<string>;
}

/** In bytes. The text of a smaller file cannot fill the heap between two looks at it. */
const LARGE = 2 ** 20;

export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

/** Where the formats put what they find in one input. */
export class Intake {
  /** By root. */
  readonly sites = new Map<string, Site>();
  /** The lists that `observe` found whole, for a collector that is told only by the files beside them. */
  readonly wholeLists: WholeList[] = [];
  /** Files may be missing that cannot be named. */
  truncated = false;
  private readonly sources = new Map<string, SourceFile>();
  private readonly roots = new Map<string, string>();
  private readonly lossyFolders = new Set<string>();

  constructor(
    readonly input: number,
    readonly reading: Reading,
    /** The input's base name, in which a collector may have written the time. */
    readonly name = '',
  ) {}

  /** Says that a file belongs to the capture at `root`, and not just to its own folder. */
  place(path: string, root: string): void {
    this.roots.set(path, root);
  }

  siteAt(root: string): Site {
    const site = this.sites.get(root) ?? { input: this.input, root, records: new Records(), collectors: new Set() };
    this.sites.set(root, site);
    return site;
  }

  /** Where to record what the file at this path tells. Which records make one cluster is settled after reading. */
  recordsFor(path: string): Records {
    return this.siteAt(this.roots.get(path) ?? folderOf(path)).records;
  }

  source(path: string): SourceFile {
    const source = this.sources.get(path) ?? new SourceFile(this.input, path, this.reading.redactor);
    this.sources.set(path, source);
    return source;
  }

  skip(path: string, category: SkippedFile['category'], reason: string, line?: number): void {
    this.lossyFolders.add(folderOf(path));
    this.reading.skipped.push({ input: this.input, file: path, ...(line !== undefined && { line }), category, reason });
  }

  /** For an unrecognised file that may hold more than all the rest. */
  skipSubstantial(path: string, reason: string): void {
    this.lossyFolders.add(folderOf(path));
    this.reading.skipped.push({ input: this.input, file: path, category: 'unrecognised', substantial: true, reason });
  }

  /** Whether everything that lay directly in this folder was read. */
  isIntact(folder: string): boolean {
    return !this.truncated && !this.lossyFolders.has(folder);
  }

  contextFor(path: string): DocumentContext {
    const onDamage = (line: number, reason: string, isTooLarge: boolean) => {
      const fault = isTooLarge ? 'too large to parse' : 'not valid YAML or JSON';
      this.skip(path, 'damaged', `Part of it is ${fault}: ${reason}.`, line);
    };
    return { source: this.source(path), limits: this.reading.limits, onDamage };
  }

  /** Cuts YAML or JSON into its top-level values. `firstLine` is for bytes from the middle of a file. */
  split(path: string, bytes: Buffer, firstLine = 1): Part[] {
    if (bytes.length > LARGE && !hasRoomFor(bytes.length)) throw new OutOfMemory();
    const parts: Part[] = [];
    try {
      for (const part of splitDocuments(bytes, this.contextFor(path), firstLine)) parts.push(part);
    } catch (error) {
      if (!(error instanceof Error && 'code' in error && error.code === 'ERR_STRING_TOO_LONG')) throw error;
      this.skip(path, 'damaged', 'One object in it is larger than the 512 MiB that Node can hold as text.');
    }
    return parts;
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
