import { setImmediate } from 'node:timers/promises';
import { InputError } from './input.ts';
import { pastLimit, type Limits } from './limits.ts';

export interface ReadOptions {
  readonly limits: Limits;
  readonly signal?: AbortSignal;
  /** Bytes of the input as it is stored, so far and, if that is known, in all. */
  readonly onProgress?: (bytes: number, total: number | undefined) => void;
}

/** Up to these sizes no ratio is a bomb's. One file among others may well be a log with a hole of NUL bytes. */
const HARMLESS = { input: 8 * 1024 * 1024, stream: 256 * 1024 * 1024 };
/** Files are read synchronously, so timers and signal handlers get their turn after this much work. */
const BYTES_PER_TURN = 8 * 1024 * 1024;
const BYTES_PER_FILE = 32 * 1024;

/** Counts what one input costs, and refuses it once that is past a limit. */
export class Budget {
  readonly limits: Limits;
  unpacked = 0;
  private total: number | undefined;
  private stored = 0;
  private expanded = 0;
  private files = 0;
  private sinceTurn = 0;

  constructor(
    private readonly input: string,
    private readonly options: ReadOptions,
  ) {
    this.limits = options.limits;
  }

  /** `total` is the size of the input as it is stored, if that is known. */
  expect(total: number | undefined): void {
    this.total = total;
    this.checkSize(total ?? 0);
  }

  /** What was ignored has not been counted. */
  finish(): void {
    this.addStored((this.total ?? this.stored) - this.stored);
  }

  addStored(bytes: number): void {
    this.stored = Math.min(this.stored + bytes, this.total ?? Infinity);
    this.checkSize(this.stored);
    this.options.onProgress?.(this.stored, this.total);
  }

  addUnpacked(bytes: number): void {
    this.unpacked += bytes;
    this.checkSize(this.unpacked);
  }

  /** One compressed stream gave `bytes` more, and `soFar` in all, which is `ratio` times what it took. */
  addExpanded(path: string, bytes: number, ratio: number, soFar: number): void {
    this.expanded += bytes;
    this.checkSize(soFar);
    this.checkRatio(path, ratio, soFar, HARMLESS.stream);
    // Layers multiply, and many small bombs add up.
    this.checkRatio(this.input, this.expanded / (this.total ?? this.stored), this.expanded, HARMLESS.input);
  }

  addFile(): Promise<void> | undefined {
    if (++this.files > this.limits.maxFiles) this.refuse(this.input, 'holds', 'maxFiles', 'files');
    return this.takeTurn(BYTES_PER_FILE);
  }

  checkNesting(path: string, depth: number): void {
    if (depth > this.limits.maxNesting) this.refuse(path, 'is packed in', 'maxNesting', 'layers');
  }

  private checkSize(bytes: number): void {
    if (bytes > this.limits.maxUnpackedBytes) this.refuse(this.input, 'unpacks to', 'maxUnpackedBytes');
  }

  takeTurn(bytes: number): Promise<void> | undefined {
    this.options.signal?.throwIfAborted();
    this.sinceTurn += bytes;
    if (this.sinceTurn < BYTES_PER_TURN) return undefined;
    this.sinceTurn = 0;
    return setImmediate();
  }

  private checkRatio(path: string, ratio: number, bytes: number, harmless: number): void {
    if (bytes > harmless && ratio > this.limits.maxExpansionRatio)
      this.refuse(path, 'looks like a decompression bomb: it expands', 'maxExpansionRatio', 'times');
  }

  private refuse(path: string, verb: string, limit: keyof Limits, unit?: string): never {
    const subject = path === this.input ? path : `${path} in ${this.input}`;
    throw new InputError(`${subject} ${verb} ${pastLimit(this.limits, limit, unit)}.`);
  }
}
