import { isAscii, isUtf8 } from 'node:buffer';
import type { ByteReader } from './byte-reader.ts';

const LF = 0x0a;
const CR = 0x0d;
const ESC = 0x1b;
const BOM = Buffer.from('\ufeff');
/** What web pages and mail programs indent with. */
const NO_BREAK_SPACE = Buffer.from('\u00a0');

/** How much of a file tells its encoding. */
export const SAMPLE = 4096;

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** Gives `undefined` for what is not text. `utf-8` stands for Windows-1252 too, which is told line by line. */
export function encodingOf(sample: Buffer): Encoding | undefined {
  const mark = sample.toString('hex', 0, 4);
  if (mark === 'fffe0000' || mark === '0000feff') return undefined;
  if (mark.startsWith('fffe') || isWide(sample, 1)) return 'utf-16le';
  if (mark.startsWith('feff') || isWide(sample, 0)) return 'utf-16be';
  return isBinary(sample) ? undefined : 'utf-8';
}

/** UTF-16 without a byte order mark shows in ASCII, whose every other byte is zero. */
function isWide(sample: Buffer, zeroAt: 0 | 1): boolean {
  if (!sample.includes(0)) return false;
  let pairs = 0;
  for (let at = 0; at + 1 < sample.length; at += 2) if (!sample[at + zeroAt] && sample[at + 1 - zeroAt]) pairs++;
  return pairs > sample.length * 0.3;
}

/** Logs hold NUL bytes and terminals' escapes, but hardly any other control character. */
function isBinary(sample: Buffer): boolean {
  if (isAscii(sample) && !sample.includes(0)) return false;
  let controls = 0;
  for (const byte of sample) if ((byte > 0 && byte < 7) || (byte > CR && byte < 0x20 && byte !== ESC)) controls++;
  return (
    controls > 4 + sample.length / 50 || /^(%PDF-|.PNG\r|.ELF|SQLite format)/.test(sample.toString('latin1', 0, 16))
  );
}

/** Clean UTF-8 in whole lines. Text that is clean already is not copied, but for the line that spans two chunks. */
export async function* decodeText(source: ByteReader, sample: Buffer, encoding: Encoding, maxLineBytes: number) {
  const utf8 = encoding === 'utf-8' ? source : fromUtf16(source, encoding);
  const endsLinesWithReturn = !sample.includes(LF) && sample.subarray(0, -2).includes(CR);
  let unfinished: Buffer = Buffer.alloc(0);
  for await (const chunk of endsLinesWithReturn ? withLineFeeds(utf8) : utf8) {
    const end = chunk.lastIndexOf(LF) + 1;
    const start = end > 0 && unfinished.length > 0 ? chunk.indexOf(LF) + 1 : 0;
    if (start > 0) yield clean(Buffer.concat([unfinished, chunk.subarray(0, start)]));
    if (end > start) yield clean(chunk.subarray(start, end));
    unfinished = end > 0 ? chunk.subarray(end) : Buffer.concat([unfinished, chunk]);
    if (unfinished.length > maxLineBytes) {
      const cut = startOfLastCharacter(unfinished);
      yield clean(unfinished.subarray(0, cut));
      unfinished = unfinished.subarray(cut);
    }
  }
  // Half a line would be read as if it were whole: `replicas: 1` for `replicas: 12`.
  if (unfinished.length > 0 && source.damage?.loss !== 'rest') yield clean(unfinished);
}

async function* withLineFeeds(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) yield Buffer.from(chunk.toString('latin1').replace(/\r\n?/g, '\n'), 'latin1');
}

async function* fromUtf16(source: ByteReader, encoding: Encoding): AsyncGenerator<Buffer> {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of source) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

function startOfLastCharacter(bytes: Buffer): number {
  let at = bytes.length - 1;
  while (at > bytes.length - 4 && at > 0 && ((bytes[at] ?? 0) & 0xc0) === 0x80) at--;
  return at;
}

/** Colour codes, carriage returns before a line feed, and the byte order marks that `cat` leaves between files. */
// eslint-disable-next-line no-control-regex -- colour codes start with a control character
const NOISE = /\x1b\[[\d;]{0,40}m|\r{1,3}(?=\n)|^\xef\xbb\xbf/gm;

function clean(lines: Buffer): Buffer {
  const isPlain = isAscii(lines);
  const utf8 = isPlain || isUtf8(lines) ? lines : fromMixed(lines);
  const marks = isPlain ? [CR, ESC] : [CR, ESC, BOM, NO_BREAK_SPACE];
  if (!marks.some((mark) => utf8.includes(mark))) return utf8;
  return Buffer.from(utf8.toString('latin1').replace(NOISE, '').replaceAll('\xc2\xa0', ' '), 'latin1');
}

/** Line by line, since a ticket may quote UTF-8 output amid Windows-1252 prose. */
function fromMixed(lines: Buffer): Buffer {
  const windows = new TextDecoder('windows-1252');
  const parts: Buffer[] = [];
  for (let start = 0; start < lines.length;) {
    const line = lines.subarray(start, lines.indexOf(LF, start) + 1 || lines.length);
    // Node decodes this encoding as Latin-1 unless it streams.
    parts.push(isUtf8(line) ? line : Buffer.from(windows.decode(line, { stream: true })));
    start += line.length;
  }
  return Buffer.concat(parts);
}
