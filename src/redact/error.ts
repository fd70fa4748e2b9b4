/** A pattern or an alias map that cannot be used. The message is for the user. */
export class RedactionError extends Error {
  override readonly name = 'RedactionError';
}
