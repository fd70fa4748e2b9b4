import { Decompress } from 'fzstd';
import { asBuffer, type ByteReader } from '../byte-reader.ts';
import { cutShort, Damage, messageOf } from '../file.ts';
import { pastLimit, type Limits } from '../limits.ts';

const FRAME = 0xfd2fb528;
const SKIPPABLE_FRAME = 0x184d2a5;
const RUN_LENGTH_BLOCK = 1;

/**
 * fzstd allocates whatever window a frame asks for and decodes all that it is given at once. So the frames (RFC 8878)
 * are walked here, and it gets one block of at most 128 KiB at a time.
 */
export async function* unzstd(source: ByteReader, limits: Limits): AsyncGenerator<Buffer> {
  for (let start = await source.peek(4); start.length === 4; start = await source.peek(4)) {
    const magic = start.readUInt32LE();
    if (magic === FRAME) yield* readFrame(source, limits);
    else if (magic >>> 4 === SKIPPABLE_FRAME) await skip(source, (await take(source, 8)).readUInt32LE(4));
    else return;
  }
}

async function* readFrame(source: ByteReader, limits: Limits): AsyncGenerator<Buffer> {
  const { header, window, checksumLength } = await readHeader(source);
  if (window > limits.maxWindowBytes)
    throw new Damage(`The zstd data needs a window of ${pastLimit(limits, 'maxWindowBytes')}.`);

  const output: Buffer[] = [];
  const decoder = new Decompress((chunk) => output.push(asBuffer(chunk)));
  for (let before = header, isLast = false; !isLast; before = Buffer.alloc(0)) {
    const blockHeader = await take(source, 3);
    const fields = blockHeader.readUIntLE(0, 3);
    isLast = (fields & 1) === 1;
    const length = ((fields >> 1) & 3) === RUN_LENGTH_BLOCK ? 1 : fields >> 3;
    const block = await take(source, length + (isLast ? checksumLength : 0));
    try {
      decoder.push(Buffer.concat([before, blockHeader, block]), isLast);
    } catch (error) {
      throw new Damage(`The zstd data is corrupt (${messageOf(error)}).`);
    }
    yield* output.splice(0);
  }
}

async function readHeader(source: ByteReader) {
  const descriptor = (await source.peek(5))[4] ?? 0;
  const isSingleSegment = (descriptor & 0x20) !== 0;
  const sizeLength = [Number(isSingleSegment), 2, 4, 8][descriptor >> 6] ?? 0;
  const dictionaryLength = [0, 1, 2, 4][descriptor & 3] ?? 0;
  const header = await take(source, 5 + Number(!isSingleSegment) + dictionaryLength + sizeLength);
  const windowByte = header[5] ?? 0;
  const window = isSingleSegment
    ? header.subarray(header.length - sizeLength).reduceRight((size, byte) => size * 256 + byte, 0)
    : 2 ** (10 + (windowByte >> 3)) * (1 + (windowByte & 7) / 8);
  return { header, window, checksumLength: descriptor & 4 };
}

async function take(source: ByteReader, length: number): Promise<Buffer> {
  const bytes = await source.read(length);
  if (bytes.length < length) throw cutShort('zstd data');
  return bytes;
}

async function skip(source: ByteReader, length: number): Promise<void> {
  for (let left = length; left > 0; left -= 65_536) await take(source, Math.min(left, 65_536));
}
