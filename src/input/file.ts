/** One file of an input, decompressed and as UTF-8. Its content can be read once, and only while it is current. */
export interface InputFile {
  /** The path inside the input, with `/` between its parts and `!/` after a nested archive. */
  readonly path: string;
  /** The first 64 KiB or more, or all of it, for recognising what it is. */
  readonly head: Buffer;
  /** From the very start, `head` included. */
  chunks(): AsyncIterable<Buffer>;
  whole(): Promise<Buffer>;
}

/** A path, `-` for standard input, or files that are in memory already. */
export type Input = string | { readonly name: string; readonly files: Readonly<Record<string, string | Uint8Array>> };

export interface InputVisitor {
  file(file: InputFile): Promise<void>;
  /** Something was lost, and the rest is still read. `truncated`: the input itself ends early. */
  damage(path: string, reason: string, truncated?: boolean): void;
}

/** The input cannot be analysed. The message is one sentence for the user. */
export class InputError extends Error {
  override name = 'InputError';
}
