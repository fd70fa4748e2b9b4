export const NEWLINE = 0x0a;

/** Leaves a 1 in each byte of the word that is a line feed. */
function markNewlines(word: number): number {
  const zeroed = word ^ 0x0a0a0a0a;
  return ~(((zeroed & 0x7f7f7f7f) + 0x7f7f7f7f) | zeroed | 0x7f7f7f7f) >>> 7;
}

/** Counts sixteen bytes at a time, which beats `indexOf` where lines are as short as YAML's. */
export function countNewlines(bytes: Buffer, start = 0, end = bytes.length): number {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let count = 0;
  let at = start;
  for (; at + 16 <= end; at += 16) {
    const marks =
      markNewlines(words.getInt32(at, true)) +
      markNewlines(words.getInt32(at + 4, true)) +
      markNewlines(words.getInt32(at + 8, true)) +
      markNewlines(words.getInt32(at + 12, true));
    count += Math.imul(marks, 0x01010101) >>> 24;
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
