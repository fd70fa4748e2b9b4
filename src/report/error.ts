/** A saved report that cannot be read, or a size that none fits into. The message is for the user. */
export class ReportError extends Error {
  override readonly name = 'ReportError';
}
