import { readFileSync } from 'node:fs';
import { crc32, deflateRawSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { DEFAULT_LIMITS, readInput } from '../../src/input/index.ts';

/** Node has no compressor for xz, zstd or bzip2. Each `dump.tar.*` holds `FIXTURE_FILES`; `zeros.*` are 40 MiB of them. */
export const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

export const FIXTURE_FILES = {
  'dump/a.txt': 'first\n',
  'dump/b.txt': Array.from({ length: 40_000 }, (_, index) => `line ${index % 1000}\n`).join(''),
};

/** A content of `{ linkname }` makes a symbolic link. */
export async function tarOf(files) {
  const tar = pack();
  for (const [name, content] of Object.entries(files)) {
    if (content.linkname) tar.entry({ name, type: 'symlink', linkname: content.linkname });
    else tar.entry({ name, mtime: new Date(0) }, Buffer.from(content));
  }
  tar.finalize();
  const chunks = [];
  for await (const chunk of tar) chunks.push(chunk);
  return Buffer.concat(chunks);
}

function fields(...values) {
  return Buffer.concat(
    values.map(([width, value]) => {
      const bytes = Buffer.alloc(width);
      bytes.writeUIntLE(value, 0, width);
      return bytes;
    }),
  );
}

// prettier-ignore
export function zipOf(files, { method = 8, flags = 0x800 } = {}) {
  const locals = [];
  const directory = [];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, plain] = [Buffer.from(path), Buffer.from(content)];
    const data = method === 8 ? deflateRawSync(plain) : plain;
    const shared = fields([2, 20], [2, flags], [2, method], [4, 0], [4, crc32(plain)], [4, data.length], [4, plain.length], [2, name.length], [2, 0]);
    locals.push(Buffer.concat([fields([4, 0x04034b50]), shared, name, data]));
    directory.push(fields([4, 0x02014b50], [2, 20]), shared, fields([6, 0], [4, 0], [4, offset]), name);
    offset += locals.at(-1).length;
  }
  const listing = Buffer.concat(directory);
  const end = fields([4, 0x06054b50], [4, 0], [2, locals.length], [2, locals.length], [4, listing.length], [4, offset], [2, 0]);
  return Buffer.concat([...locals, listing, end]);
}

/** All that a visitor is told of an input: a path, files in memory, or the bytes of one file named `in`. */
export async function visit(input, { limits = {}, ignores = () => false, ...options } = {}) {
  const seen = { files: {}, damage: [], unreadable: [] };
  const visitor = {
    ignores,
    file: async (file) => void (seen.files[file.path.replace(/^in!\//, '')] = (await file.whole()).toString()),
    unreadable: (path, reason) => seen.unreadable.push({ path, reason }),
    damage: (path, reason, loss) => seen.damage.push({ path, reason, loss }),
  };
  const source =
    typeof input === 'string' ? input : { name: 'test', files: Buffer.isBuffer(input) ? { in: input } : input };
  await readInput(source, visitor, { ...options, limits: { ...DEFAULT_LIMITS, ...limits } });
  return seen;
}
