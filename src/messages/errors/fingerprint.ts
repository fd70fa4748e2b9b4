const MAX_TEXT = 4000;
const DOT = 0x2e;
const SPACE = 0x20;

const SEPARATOR = /[\s"'`=,;:()[\]{}]/;
const ASCII_SEPARATORS = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(SEPARATOR.test(String.fromCharCode(code))),
);

const separates = (code: number) =>
  code < 128 ? ASCII_SEPARATORS[code] === 1 : SEPARATOR.test(String.fromCharCode(code));
const isLetter = (code: number) => (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;

const words = Buffer.alloc(MAX_TEXT + 1);

/**
 * The same for errors that differ only in names, numbers and times: the words that have only letters, and perhaps a
 * full stop. Every error line of every log comes here, and `split` and `filter` take three times as long.
 */
export function fingerprintOf(text: string): string {
  const end = Math.min(text.length, MAX_TEXT);
  let length = 0;
  for (let at = 0; at < end; at++) {
    const start = length;
    for (; at < end && isLetter(text.charCodeAt(at)); at++) words[length++] = text.charCodeAt(at);
    if (length > start && at < end && text.charCodeAt(at) === DOT) words[length++] = text.charCodeAt(at++);
    for (; at < end && !separates(text.charCodeAt(at)); at++) length = start;
    if (length > start) words[length++] = SPACE;
  }
  return words.toString('latin1', 0, Math.max(0, length - 1));
}
