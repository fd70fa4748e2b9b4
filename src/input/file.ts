import { pastLimit, type Limits } from './limits.ts';

/**
 * One text file of an input: decompressed, as UTF-8, with plain line feeds and without colour codes. Every line keeps
 * its number. The content can be read once, and only while the file is current. It ends early where it is damaged.
 */
export interface InputFile {
  /** The path inside the input, with `/` between its parts and `!/` after a nested archive. */
  readonly path: string;
  /** The first 64 KiB or more, or all of it, for recognising what it is. */
  readonly head: Buffer;
  /** From the very start, `head` included. A chunk ends with a line, unless that line is longer than the limit. */
  chunks(): AsyncIterable<Buffer>;
  /** Rejects with a `Damage` for a file that is too large to hold, which the reader of the input then reports. */
  whole(): Promise<Buffer>;
}

export interface InputVisitor {
  /** Asked of every file and nested archive before it is opened. */
  ignores(path: string): boolean;
  file(file: InputFile): Promise<void>;
  /** A file that is not text, or a link that was not followed. */
  unreadable(path: string, reason: string): void;
  /** Something was lost, and the rest is still read. It follows `file` for a file that was read in part. */
  damage(path: string, reason: string, loss: Loss): void;
}

/** `file`: one file or its end. `rest`: files that cannot be named. `altered`: all is there, and some of it is wrong. */
export type Loss = 'file' | 'rest' | 'altered';

/** One file or archive cannot be read any further. The message is one sentence about it. */
export class Damage extends Error {
  override name = 'Damage';

  constructor(
    message: string,
    readonly loss: Loss = 'rest',
  ) {
    super(message);
  }
}

export const cutShort = (what: string): Damage => new Damage(`The ${what} is cut short.`);

export const endsInMember = (): Damage => new Damage('The archive ends in the middle of this file.');

export const wrongChecksum = (what: string): Damage =>
  new Damage(`The checksum of the ${what} is wrong, so some of its content has been altered.`, 'altered');

export const tooLargeToHold = (limits: Limits): Damage =>
  new Damage(`It is too large to hold: ${pastLimit(limits, 'maxDocumentBytes')}.`, 'file');

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Bytes that are yet to be recognised: a file on disk, or a member of an archive. */
export interface Member {
  readonly name: string;
  /** Unpacked by one layer, if that is known beforehand. */
  readonly size?: number;
  /** What it takes up in a zip. */
  readonly packedSize?: number;
  /** Where it can be read at random, if it is on disk. */
  readonly location?: string;
  open(): Bytes;
}

/** Iterating throws a `Damage` at the point where it cannot go on. */
export type Bytes = AsyncIterable<Buffer> | Iterable<Buffer>;
