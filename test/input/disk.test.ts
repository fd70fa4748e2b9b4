import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { FIXTURE_FILES, tarOf, visit, zipOf } from './archives.ts';

afterEach(() => vi.restoreAllMocks());

function folderOf(files) {
  const folder = mkdtempSync(join(tmpdir(), 'gatherlens-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

const pipe = (stream) => vi.spyOn(process, 'stdin', 'get').mockReturnValue(stream);

it('reads a folder, whatever its files are called', async () => {
  const files = { 'a [1]/{b}/ns=c:d.yaml': '1', '.hidden': '2', '!x/(y).log': '3' };
  expect((await visit(folderOf(files))).files).toEqual(files);
});

it('follows no link, and names those that lead out', async () => {
  const folder = folderOf({ 'input/file': 'inside', 'outside/file': 'outside' });
  symlinkSync('file', join(folder, 'input/again'));
  symlinkSync('.', join(folder, 'input/loop'));
  symlinkSync('../outside', join(folder, 'input/folder-link'));
  symlinkSync('../outside/file', join(folder, 'input/file-link'));
  const { files, unreadable } = await visit(join(folder, 'input'));
  expect(files).toEqual({ file: 'inside' });
  expect(unreadable.map(({ path }) => path)).toEqual(['file-link', 'folder-link']);
});

it('names a single file by its base name, and the members of an archive without it', async () => {
  const zip = zipOf(FIXTURE_FILES);
  const folder = folderOf({ 'pods.yaml': 'text', 'a.zip': zip, 'cut.zip': zip.subarray(0, -30) });
  expect((await visit(join(folder, 'pods.yaml'))).files).toEqual({ 'pods.yaml': 'text' });
  expect(await visit(join(folder, 'a.zip'))).toMatchObject({ files: FIXTURE_FILES, damage: [] });
  expect(await visit(join(folder, 'cut.zip'))).toMatchObject({ files: FIXTURE_FILES, damage: [{ loss: 'rest' }] });
});

it('says that a path does not exist', async () => {
  await expect(visit(join(folderOf({}), 'nowhere'))).rejects.toThrow(/nowhere does not exist\.$/);
});

it('reads standard input, however it trickles in', async () => {
  const bytes = gzipSync(await tarOf(FIXTURE_FILES));
  pipe(Readable.from(Array.from({ length: bytes.length / 7 + 1 }, (_, at) => bytes.subarray(at * 7, at * 7 + 7))));
  expect(await visit('-')).toMatchObject({ files: FIXTURE_FILES, damage: [] });
  pipe(Readable.from([zipOf(FIXTURE_FILES)]));
  expect(await visit('-')).toMatchObject({ files: FIXTURE_FILES, damage: [] });
});

it('stops when it is aborted, even while a pipe is silent in the middle of an archive', async () => {
  const stdin = new PassThrough();
  pipe(stdin);
  stdin.write(gzipSync(await tarOf(FIXTURE_FILES)).subarray(0, 4200));
  const controller = new AbortController();
  const onProgress = () => setImmediate(() => controller.abort(new Error('enough')));
  await expect(visit('-', { signal: controller.signal, onProgress })).rejects.toThrow('enough');
});

it('reports progress up to the size of the input', async () => {
  const onProgress = vi.fn();
  await visit(folderOf({ a: '123', b: '45', c: '6' }), { onProgress, ignores: (path) => path === 'b' });
  expect(onProgress.mock.calls).toEqual([3, 4, 6].map((bytes) => [bytes, 6]));
});
