import { crc32 } from 'node:zlib';
import { fromBufferPromise, getFileNameLowLevel, openPromise, type Entry, type ZipFile } from 'yauzl';
import { ByteReader } from './byte-reader.ts';
import { inflate } from './compression/gzip.ts';
import { Damage, messageOf, wrongChecksum, type Member } from './file.ts';
import { METHOD, salvageZip } from './zip-salvage.ts';

const SYMBOLIC_LINK = 0o12;
// yauzl would give up on the whole archive for one name such as `../a`. Names are never used to write.
const OPTIONS = { decodeStrings: false, autoClose: false, validateEntrySizes: false };

/** The regular files of a zip. Its directory is at the end, so it must be on disk or held in memory. */
export async function* readZip(archive: { location: string; source: ByteReader } | Buffer): AsyncGenerator<Member> {
  const isHeld = Buffer.isBuffer(archive);
  const opening = isHeld ? fromBufferPromise(archive, OPTIONS) : openPromise(archive.location, OPTIONS);
  const zip = await opening.catch(() => undefined);
  if (!zip) {
    yield* salvageZip(isHeld ? new ByteReader([archive]) : archive.source);
    return;
  }
  if (!isHeld) archive.source.close();
  try {
    for await (const entry of zip.eachEntry()) {
      const name = getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false);
      if (name.endsWith('/') || entry.externalFileAttributes >>> 28 === SYMBOLIC_LINK) continue;
      yield { name, size: entry.uncompressedSize, packedSize: entry.compressedSize, open: () => content(zip, entry) };
    }
  } catch (error) {
    throw new Damage(`The directory of the zip archive is corrupt (${messageOf(error)}).`);
  } finally {
    zip.close();
  }
}

async function* content(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  const method = entry.compressionMethod;
  if (entry.isEncrypted()) throw new Damage('It is encrypted; unpack the zip archive with its password first.');
  if (method !== METHOD.stored && method !== METHOD.deflated)
    throw new Damage(`It is compressed with zip method ${method}, which is not supported; unpack the archive first.`);

  const packed = new ByteReader(packedBytes(zip, entry));
  let checksum = 0;
  try {
    for await (const chunk of method === METHOD.stored ? packed : inflate(packed)) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
  } finally {
    packed.close();
  }
  if (packed.damage) throw packed.damage;
  if (checksum !== entry.crc32) throw wrongChecksum('file');
}

async function* packedBytes(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  try {
    yield* (await zip.openReadStreamPromise(entry, { decodeFileData: false })) as AsyncIterable<Buffer>;
  } catch (error) {
    throw new Damage(`Its entry in the zip archive is corrupt (${messageOf(error)}).`);
  }
}
