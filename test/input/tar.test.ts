import { execFileSync } from 'node:child_process';
import { linkSync, symlinkSync, truncateSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { scratch } from '../support/cli.ts';
import { tarOf, visit } from './archives.ts';

const tarBy = (folder, ...flags) => execFileSync('tar', ['cf', '-', ...flags, '-C', folder, '.']);

/** Rewrites a part of the first header, and its checksum. */
function patched(tar, at, bytes) {
  const copy = Buffer.from(tar);
  Buffer.from(bytes).copy(copy, at);
  const sum = copy
    .fill(' ', 148, 156)
    .subarray(0, 512)
    .reduce((total, byte) => total + byte, 0);
  copy.write(`${sum.toString(8).padStart(6, '0')}\0`, 148);
  return copy;
}

describe.each(['gnu', 'posix', 'ustar'])('an archive in the format %s', (format) => {
  it('gives long and foreign names, and neither folders nor links', async () => {
    const files = {
      [`${'folder/'.repeat(20)}${'n'.repeat(format === 'ustar' ? 90 : 200)}`]: 'deep\n',
      'größe=大.txt': 'x'.repeat(511) + '\n',
      empty: '',
    };
    const path = scratch(files);
    symlinkSync('t'.repeat(format === 'ustar' ? 90 : 200), path('link'));
    linkSync(path('empty'), path('twin'));
    expect(await visit(tarBy(path(), `--format=${format}`, '--sort=name'))).toEqual({
      files,
      damage: [],
      unreadable: [],
    });
  });
});

it.each(['gnu', 'posix'])('says that a sparse file of the format %s must be unpacked, and reads on', async (format) => {
  const path = scratch({ holes: 'start\n', next: 'read\n' });
  truncateSync(path('holes'), 2 ** 20);
  const { files, damage } = await visit(tarBy(path(), `--format=${format}`, '--sparse', '--sort=name'));
  expect(files).toEqual({ next: 'read\n' });
  expect(damage).toMatchObject([{ path: 'in!/holes', reason: expect.stringContaining('sparse') }]);
});

it('reads archives that were joined with cat', async () => {
  const { files, damage } = await visit(Buffer.concat([await tarOf({ a: '1\n' }), await tarOf({ b: '2\n' })]));
  expect({ files, damage }).toEqual({ files: { a: '1\n', b: '2\n' }, damage: [] });
});

it('reads a size in binary, as GNU tar writes it from 8 GiB on', async () => {
  const tar = patched(await tarOf({ a: 'four\n', b: 'next\n' }), 124, [0x80, ...Array(10).fill(0), 5]);
  expect((await visit(tar)).files).toEqual({ a: 'four\n', b: 'next\n' });
});

it('does not hold a long name of a gigabyte', async () => {
  const tar = patched(patched(await tarOf({ a: 'x\n' }), 156, 'L'), 124, (2 ** 30).toString(8));
  expect((await visit(tar)).damage).toMatchObject([{ reason: expect.stringContaining('header'), loss: 'rest' }]);
});
