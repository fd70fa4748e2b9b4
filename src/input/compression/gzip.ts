import { constants, crc32, createInflateRaw, type InflateRaw } from 'node:zlib';
import { CHUNK, type ByteReader } from '../byte-reader.ts';
import { cutShort, Damage, wrongChecksum } from '../file.ts';

const FLAG = { headerChecksum: 2, extra: 4, name: 8, comment: 16 };
const GZIP = 'gzip data';

/**
 * zlib's own gunzip drops its last chunk of output when the data is cut short or followed by garbage, so the frame
 * around the compressed data is read here.
 */
export async function* gunzip(source: ByteReader): AsyncGenerator<Buffer> {
  do {
    await skipHeader(source);
    let checksum = 0;
    for await (const chunk of inflate(source)) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    const trailer = await source.read(8);
    if (trailer.length < 8) throw cutShort(GZIP);
    if (trailer.readUInt32LE() !== checksum) throw wrongChecksum(GZIP);
  } while ((await source.peek(2)).toString('hex') === '1f8b');
}

async function skipHeader(source: ByteReader): Promise<void> {
  const flags = (await source.read(10))[3] ?? 0;
  if (flags & FLAG.extra) {
    const [low = 0, high = 0] = await source.read(2);
    await source.read(low + 256 * high);
  }
  if (flags & FLAG.name) await skipString(source);
  if (flags & FLAG.comment) await skipString(source);
  if (flags & FLAG.headerChecksum) await source.read(2);
}

async function skipString(source: ByteReader): Promise<void> {
  for await (const chunk of source) {
    const end = chunk.indexOf(0);
    if (end < 0) continue;
    source.unread(chunk.subarray(end + 1));
    return;
  }
}

/** Inflates one deflate stream, or as much of it as there is, and leaves what follows it in `source`. */
export async function* inflate(source: ByteReader): AsyncGenerator<Buffer> {
  const inflater = createInflateRaw({ chunkSize: CHUNK, finishFlush: constants.Z_SYNC_FLUSH });
  const feeding = feed(source, inflater).catch((error: unknown) => inflater.destroy(error as Error));
  try {
    yield* inflater as AsyncIterable<Buffer>;
  } catch (error) {
    const isCorrupt = error instanceof Error && 'code' in error && String(error.code).startsWith('Z_');
    throw isCorrupt ? new Damage(`The compressed data is corrupt (${error.message}).`) : error;
  }
  await feeding;
}

/** Runs beside the reader, so that zlib's thread inflates the next chunk while this one is being scanned. */
async function feed(source: ByteReader, inflater: InflateRaw): Promise<void> {
  let fed = 0;
  for await (const chunk of source) {
    await new Promise((resolve) => inflater.write(chunk, resolve));
    fed += chunk.length;
    const unused = fed - inflater.bytesWritten;
    if (unused === 0) continue;
    source.unread(chunk.subarray(chunk.length - unused));
    return;
  }
  inflater.end();
}
