export const NEWLINE = 0x0a;

/** Counts four bytes at a time: every byte of every log passes through here. */
export function countNewlines(bytes: Buffer, start = 0, end = bytes.length): number {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let count = 0;
  let at = start;
  for (; at + 4 <= end; at += 4) {
    const word = words.getInt32(at, true) ^ 0x0a0a0a0a;
    const zeroBytes = ~(((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word | 0x7f7f7f7f);
    if (zeroBytes !== 0) count += Math.imul(zeroBytes >>> 7, 0x01010101) >>> 24;
  }
  for (; at < end; at++) if (bytes[at] === NEWLINE) count++;
  return count;
}

export function countLineBreaks(text: string, start = 0, end = text.length): number {
  let count = 0;
  for (let at = text.indexOf('\n', start); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

export const startOfLine = (text: string, at: number): number => (at <= 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1);

export function endOfLine(text: string, at: number): number {
  const end = text.indexOf('\n', at);
  return end < 0 ? text.length : end;
}
