import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { DEFAULT_LIMITS, formatLimit, LIMITS, parseLimit, readInput } from '../../src/input/index.ts';
import { fixture, tarOf, visit, zipOf } from './archives.ts';

const MiB = 1024 * 1024;
const times = (count, bytes) => Buffer.concat(Array(count).fill(bytes));
const zeros = gzipSync(Buffer.alloc(40 * MiB));

/** Reads through every file and holds none, as for logs. */
function stream(files, limits = {}) {
  const visitor = { ignores: () => false, file: async () => {}, unreadable() {}, damage() {} };
  return readInput({ name: 'upload', files }, visitor, { limits: { ...DEFAULT_LIMITS, ...limits } });
}

describe('a decompression bomb', () => {
  it.each([
    ['gzip', times(200, zeros)],
    ['xz', fixture('bomb.xz')],
    ['zstd', times(200, fixture('zeros.zst'))],
    ['bzip2', times(200, fixture('zeros.bz2'))],
  ])('in %s is refused with the flag', async (_, bomb) => {
    await expect(stream({ bomb })).rejects.toThrow(/upload looks like a .* --max-expansion-ratio/);
  });

  it('is refused when it comes as many small ones', async () => {
    const parts = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`${index}.gz`, zeros]));
    await expect(stream({ 'all.zip': zipOf(parts) })).rejects.toThrow('--max-expansion-ratio');
  });

  it('is refused inside a tar, though other data hides its ratio', async () => {
    const bytes = await tarOf({ filler: 'x\n'.repeat(MiB), 'bomb.gz': times(200, zeros) });
    await expect(stream({ 'a.tar': bytes })).rejects.toThrow('a.tar!/bomb.gz in upload');
  });

  it('is refused long before it would fill the memory as documents', async () => {
    await expect(visit(gzipSync('- a\n'.repeat(5 * MiB)))).rejects.toThrow('--max-expansion-ratio');
  });

  it('is read once the limit is raised', async () => {
    expect(await stream({ bomb: times(7, zeros) }, { maxExpansionRatio: 2000 })).toBe(280 * MiB);
  });
});

it.each([
  ['--max-files', { maxFiles: 2 }, { a: '1', b: '2', c: '3' }],
  ['--max-nesting', { maxNesting: 2 }, { a: gzipSync(gzipSync(gzipSync('text'))) }],
  ['--max-unpacked-size', { maxUnpackedBytes: 1000 }, { a: gzipSync('x'.repeat(600)), b: gzipSync('x'.repeat(600)) }],
])('refuses an input past %s, and not at it', async (flag, limits, files) => {
  await expect(stream(files, limits)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(flag),
  });
  const [[name, value]] = Object.entries(limits);
  await expect(stream(files, { [name]: Math.ceil(value * 1.2) })).resolves.toBeGreaterThan(0);
});

it('skips a file that is too large to hold, and reads the others', async () => {
  const large = 'x\n'.repeat(1000);
  const { files, damage } = await visit(
    { large, packed: gzipSync(large), small: 'y' },
    { limits: { maxDocumentBytes: 1000 } },
  );
  expect(files).toEqual({ small: 'y' });
  expect(damage.map(({ reason }) => reason)).toEqual(Array(2).fill(expect.stringContaining('--max-document-size')));
});

it.each([
  ['2G', 2 ** 31],
  ['1.5 MiB', 1.5 * MiB],
  ['64kb', 65_536],
  ['100', 100],
  ['0', undefined],
  ['-1', undefined],
  ['lots', undefined],
])('reads the size %s', (text, value) => {
  expect(parseLimit(LIMITS.maxDocumentBytes, text)).toBe(value);
});

it('writes every default so that it can be read back', () => {
  for (const limit of Object.values(LIMITS))
    expect(parseLimit(limit, formatLimit(limit, limit.default))).toBe(limit.default);
  expect(parseLimit(LIMITS.maxFiles, '2G')).toBeUndefined();
});
