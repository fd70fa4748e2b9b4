// Read here, and not by a library: those set up a stream for each of a dump's thousands of small files, and drop what
// it has buffered when the archive is cut short.
import type { ByteReader } from './byte-reader.ts';
import { cutShort, Damage, endsInMember, type Member } from './file.ts';

export const BLOCK = 512;
const CHECKSUM = { start: 148, end: 156 };
/** Of a long name, or of a pax header with its extended attributes. */
const MAX_EXTENSION = 4 * 1024 * 1024;
const ZEROS = Buffer.alloc(BLOCK);
const TAR = 'tar archive';

const FILE = /[\0 07]/;
/** Links, devices, folders and pipes. No content follows, whatever size they state. */
const BARE = /[1-6]/;
/** The long name and the pax records of the next entry; its long link target; pax records for all. */
const EXTENSION = /[LxXKg]/;

/** By the header's checksum, since the oldest format has no magic. */
export function isTar(head: Buffer): boolean {
  const stated = /^ *([0-7]{3,7})[ \0]/.exec(head.toString('latin1', CHECKSUM.start, CHECKSUM.end))?.[1];
  if (stated === undefined || head.length < BLOCK) return head.toString('latin1', 257, 263) === 'ustar\0';
  return checksumOf(head) === parseInt(stated, 8);
}

/** The regular files. Links only repeat them or lead out of the input. */
export async function* readTar(source: ByteReader): AsyncGenerator<Member> {
  let extended: Partial<Header> = {};
  // `cat` joins archives, so their end is only where nothing readable follows a block of zeros.
  for (let hasEnded = false; ;) {
    const block = await source.read(BLOCK);
    if (block.equals(ZEROS)) {
      hasEnded = true;
      continue;
    }
    const header = block.length === BLOCK ? headerIn(block) : undefined;
    if (!header) {
      if (hasEnded) return;
      throw block.length < BLOCK ? cutShort(TAR) : corruptHeader();
    }
    hasEnded = false;
    if (EXTENSION.test(header.type)) {
      extended = { ...extended, ...(await readExtension(source, header)) };
      continue;
    }
    const { name, size, type } = { ...header, ...extended };
    extended = {};
    if (BARE.test(type)) continue;
    const content = new Content(source, size);
    if (!FILE.test(type)) yield unsupported(name);
    else if (!name.endsWith('/')) yield { name, size, open: () => content };
    await content.skipRest();
  }
}

interface Header {
  readonly name: string;
  readonly size: number;
  readonly type: string;
}

const corruptHeader = () => new Damage('A header of the tar archive is corrupt; what follows it is lost.');

const padded = (size: number) => Math.ceil(size / BLOCK) * BLOCK;

/** The checksum's own field counts as spaces. */
function checksumOf(block: Buffer): number {
  let sum = 0;
  for (let at = 0; at < BLOCK; at++) sum += at >= CHECKSUM.start && at < CHECKSUM.end ? 0x20 : (block[at] ?? 0);
  return sum;
}

function textIn(bytes: Buffer, start: number, length: number): string {
  const end = bytes.indexOf(0, start);
  return bytes.toString('utf8', start, end < 0 ? start + length : Math.min(end, start + length));
}

const octalIn = (block: Buffer, start: number, length: number) =>
  parseInt(block.toString('latin1', start, start + length).replace(/^\0+/, ''), 8) || 0;

function headerIn(block: Buffer): Header | undefined {
  if (checksumOf(block) !== octalIn(block, CHECKSUM.start, 8)) return undefined;
  // GNU's format keeps times where POSIX's has the prefix, and writes a size of 8 GiB or more in binary.
  const prefix = block.toString('latin1', 257, 263) === 'ustar\0' ? textIn(block, 345, 155) : '';
  const size = block[124] === 0x80 ? block.readUIntBE(130, 6) : octalIn(block, 124, 12);
  const name = (prefix && `${prefix}/`) + textIn(block, 0, 100);
  return size < 0 ? undefined : { name, size, type: String.fromCharCode(block[156] ?? 0) };
}

async function readExtension(source: ByteReader, { type, size }: Header): Promise<Partial<Header>> {
  if (size > MAX_EXTENSION) throw corruptHeader();
  const bytes = (await source.read(padded(size))).subarray(0, size);
  if (type === 'L') return { name: textIn(bytes, 0, size) };
  if (type === 'K' || type === 'g') return {};
  const records = paxRecordsIn(bytes);
  const [name, stated = ''] = [records.get('GNU.sparse.name') ?? records.get('path'), records.get('size')];
  const isSparse = records.has('GNU.sparse.realsize') || records.has('GNU.sparse.size');
  return {
    ...(name && { name }),
    ...(/^\d+$/.test(stated) && { size: Number(stated) }),
    ...(isSparse && { type: 'S' }),
  };
}

/** Each is `<its length> <key>=<value>` and a line feed. */
function paxRecordsIn(bytes: Buffer): Map<string, string> {
  const records = new Map<string, string>();
  for (let at = 0, length; (length = parseInt(bytes.toString('latin1', at, at + 10), 10)) > 0; at += length) {
    const [, key, value = ''] = /^\d+ ([^=]+)=(.*)\n$/s.exec(bytes.toString('utf8', at, at + length)) ?? [];
    if (key) records.set(key, value);
  }
  return records;
}

const unsupported = (name: string): Member => ({
  name,
  open: () => ({
    [Symbol.asyncIterator]: () => ({
      next: () => Promise.reject(new Damage('It is stored as a sparse file; unpack the archive with `tar` first.')),
    }),
  }),
});

/** The bytes of one entry, straight from the archive's chunks. */
class Content implements AsyncIterableIterator<Buffer> {
  private left: number;

  constructor(
    private readonly source: ByteReader,
    private readonly size: number,
  ) {
    this.left = size;
  }

  [Symbol.asyncIterator]() {
    return this;
  }

  async next(): Promise<IteratorResult<Buffer>> {
    if (this.left === 0) return { done: true, value: undefined };
    const value = await this.source.take(this.left);
    if (!value) throw endsInMember();
    this.left -= value.length;
    return { done: false, value };
  }

  /** Up to the next header. If the archive ends before that, reading the header says so. */
  async skipRest(): Promise<void> {
    let left = this.left + padded(this.size) - this.size;
    this.left = 0;
    while (left > 0) left -= (await this.source.take(left))?.length ?? left;
  }
}
