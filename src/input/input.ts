/** A path, `-` for standard input, or files that are in memory already. */
export type Input = string | { readonly name: string; readonly files: Readonly<Record<string, string | Uint8Array>> };

/** The input cannot be analysed. The message is one sentence for the user. */
export class InputError extends Error {
  override name = 'InputError';
}
