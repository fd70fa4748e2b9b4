import { ByteReader, CHUNK } from './byte-reader.ts';
import { inflate } from './compression/gzip.ts';
import { Damage, endsInMember, type Member } from './file.ts';

const LOCAL_HEADER = Buffer.from('PK\x03\x04', 'latin1');
const HEADER_LENGTH = 30;
const LONGEST_DESCRIPTOR = 24;
const FLAG = { encrypted: 1, sizeFollows: 8 };
export const METHOD = { stored: 0, deflated: 8 };

/** The files of a zip that has lost the directory at its end, found by the header that stands before each. */
export async function* salvageZip(source: ByteReader): AsyncGenerator<Member> {
  while (await findHeader(source)) {
    const header = await source.read(HEADER_LENGTH);
    if (header.length < HEADER_LENGTH) break;
    const [flags, method, size] = [header.readUInt16LE(6), header.readUInt16LE(8), header.readUInt32LE(18)];
    const name = (await source.read(header.readUInt16LE(26))).toString().replaceAll('\\', '/');
    await source.read(header.readUInt16LE(28));
    const isFolder = name.endsWith('/');
    const hasKnownEnd =
      method === METHOD.deflated || (method === METHOD.stored && (isFolder || !(flags & FLAG.sizeFollows)));
    if (flags & FLAG.encrypted || !hasKnownEnd) break;

    const content = new ByteReader(method === METHOD.deflated ? inflated(source) : stored(source, size));
    if (!isFolder) yield { name, open: () => withDamage(content) };
    await content.skipRest();
  }
  throw new Damage('The zip archive is cut short or corrupt: the directory at its end is missing.');
}

async function findHeader(source: ByteReader): Promise<boolean> {
  const at = (await source.peek(LONGEST_DESCRIPTOR + LOCAL_HEADER.length)).indexOf(LOCAL_HEADER);
  await source.read(at);
  return at >= 0;
}

async function* inflated(source: ByteReader): AsyncGenerator<Buffer> {
  yield* inflate(source);
  if ((await source.peek(1)).length === 0) throw endsInMember();
}

async function* stored(source: ByteReader, size: number): AsyncGenerator<Buffer> {
  for (let left = size; left > 0; left -= CHUNK) {
    const chunk = await source.read(Math.min(left, CHUNK));
    yield chunk;
    if (chunk.length < Math.min(left, CHUNK)) throw endsInMember();
  }
}

async function* withDamage(content: ByteReader): AsyncGenerator<Buffer> {
  yield* content;
  if (content.damage) throw content.damage;
}
