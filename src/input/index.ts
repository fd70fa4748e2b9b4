import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import glob from 'fast-glob';
import { extract } from 'tar-stream';
import { XzReadableStream } from 'xz-decompress';
import { InputError, type Input, type InputVisitor } from './file.ts';
import type { Limits } from './limits.ts';

export * from './file.ts';
export * from './limits.ts';

export interface ReadOptions {
  readonly limits: Limits;
  readonly signal?: AbortSignal;
  /** Bytes of the input as it is stored, so far and, if that is known, in all. */
  readonly onProgress?: (bytes: number, total: number | undefined) => void;
}

const HEAD = 64 * 1024;
const CHUNK = 1024 * 1024;

export const nameOfInput = (input: Input): string =>
  typeof input !== 'string' ? input.name : input === '-' ? 'stdin' : basename(resolve(input));

/** Visits every file once. Gives the number of bytes that they unpack to. */
export async function readInput(input: Input, visitor: InputVisitor, options: ReadOptions): Promise<number> {
  let bytes = 0;

  async function visit(path: string, source: AsyncIterable<Buffer>, prefix = `${path}!/`): Promise<void> {
    options.signal?.throwIfAborted();
    const iterator = source[Symbol.asyncIterator]();
    const first: Buffer[] = [];
    for (let size = 0; size < HEAD;) {
      const next = await iterator.next();
      if (next.done) break;
      first.push(next.value);
      size += next.value.length;
    }
    const head = Buffer.concat(first);
    async function* chunks() {
      yield head;
      for (let next = await iterator.next(); !next.done; next = await iterator.next()) yield next.value;
    }
    const ignore = () => undefined;
    if (head[0] === 0x1f && head[1] === 0x8b) {
      await visit(path, pipeline(chunks(), createGunzip({ chunkSize: CHUNK }), ignore), prefix);
    } else if (head.toString('latin1', 1, 5) === '7zXZ') {
      const plain = new XzReadableStream(Readable.toWeb(Readable.from(chunks())) as ReadableStream<Uint8Array>);
      await visit(path, Readable.from(plain, { objectMode: false }), prefix);
    } else if (head.toString('latin1', 257, 262) === 'ustar') {
      const tar = extract();
      Readable.from(chunks())
        .on('error', (error) => {
          tar.destroy(error);
        })
        .pipe(tar);
      for await (const entry of tar) {
        if (entry.header.type === 'file')
          await visit(prefix + entry.header.name.replace(/^\.\//, ''), entry as AsyncIterable<Buffer>);
        else entry.resume();
      }
    } else {
      const whole = async () => Buffer.concat((await Readable.from(chunks()).toArray()) as Buffer[]);
      bytes += head.length;
      await visitor.file({ path, head, chunks, whole });
    }
    while (!(await iterator.next()).done);
  }

  if (typeof input !== 'string') {
    for (const [path, content] of Object.entries(input.files)) await visit(path, Readable.from([Buffer.from(content)]));
  } else if (input === '-') {
    await visit('stdin', process.stdin, '');
  } else {
    const info = await stat(input).catch(() => {
      throw new InputError(`${input} does not exist.`);
    });
    const open = (path: string) => createReadStream(path, { highWaterMark: CHUNK });
    if (!info.isDirectory()) await visit(basename(input), open(input), '');
    else {
      const paths = await glob('**', { cwd: input, dot: true, followSymbolicLinks: false });
      for (const path of paths.sort()) await visit(path, open(join(input, path)));
    }
  }
  return bytes;
}
