import bitIterator from 'unbzip2-stream/lib/bit_iterator.js';
import bzip2 from 'unbzip2-stream/lib/bzip2.js';
import { CHUNK, type ByteReader } from '../byte-reader.ts';
import { cutShort, Damage } from '../file.ts';

const BLOCK_UNIT = 100_000;
/** More than any block takes, since the decoder cannot wait for input in the middle of one. */
const READ_AHEAD = 12 * BLOCK_UNIT;

/**
 * The library's stream knows no back pressure and collects each block, of up to 46 MB, in an array of numbers. So its
 * block decoder is driven from here.
 */
export async function* bunzip2(source: ByteReader): AsyncGenerator<Buffer> {
  const queue: Buffer[] = [];
  let queued = 0;
  const fill = async (consumed: number) => {
    const bytes = await source.read(READ_AHEAD - (queued - consumed));
    if (bytes.length > 0) queue.push(bytes);
    queued += bytes.length;
  };
  await fill(0);
  const bits = bitIterator(() => {
    const bytes = queue.shift();
    if (!bytes) throw cutShort('bzip2 data');
    return bytes;
  });

  // Parallel compressors write many streams in a row. Anything else after the first one is padding.
  for (let level = readLevel(bits); level; level = readLevel(bits)) {
    const block = new Int32Array(level * BLOCK_UNIT);
    for (let checksum: number | null = 0; checksum !== null;) {
      const output = new Output();
      try {
        checksum = bzip2.decompress(bits, output.write, block, block.length, checksum);
      } catch (error) {
        throw error instanceof Damage ? error : new Damage('The bzip2 data is corrupt.');
      }
      yield* output.chunks();
      await fill(bits.bytesRead);
    }
  }
}

function readLevel(bits: (count: number) => number): number | undefined {
  try {
    return bzip2.header(bits);
  } catch {
    return undefined;
  }
}

class Output {
  private readonly full: Buffer[] = [];
  private current = Buffer.allocUnsafe(CHUNK);
  private length = 0;

  readonly write = (byte: number): void => {
    if (this.length === CHUNK) {
      this.full.push(this.current);
      this.current = Buffer.allocUnsafe(CHUNK);
      this.length = 0;
    }
    this.current[this.length++] = byte;
  };

  chunks(): Buffer[] {
    return [...this.full, this.current.subarray(0, this.length)];
  }
}
