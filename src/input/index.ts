import { createReadStream, existsSync, statSync, type Stats } from 'node:fs';
import { basename, resolve } from 'node:path';
import { addAbortSignal, type Readable } from 'node:stream';
import { Budget, type ReadOptions } from './budget.ts';
import { asBuffer, CHUNK } from './byte-reader.ts';
import { fileOnDisk, listFolder, whyUnreadable } from './disk.ts';
import { Damage, type InputVisitor, type Member } from './file.ts';
import { InputError, type Input } from './input.ts';
import { concatenated, joinParts, splitArchivesAmong } from './parts.ts';
import { Unpacker } from './unpacker.ts';

export type { ReadOptions } from './budget.ts';
export { tooLargeToHold, type InputFile, type InputVisitor, type Loss } from './file.ts';
export * from './input.ts';
export * from './limits.ts';

export const nameOfInput = (input: Input): string =>
  typeof input !== 'string' ? input.name : input === '-' ? 'stdin' : basename(resolve(input));

/** The split archives among the inputs: for the first part of each, the later ones in order. */
export async function laterPartsAmong(inputs: readonly Input[]): Promise<Map<Input, string[]>> {
  const files = inputs.flatMap((path) => {
    if (typeof path !== 'string' || !existsSync(path)) return [];
    const stats = statOf(path);
    return stats.isFile() ? [{ ...fileOnDisk(resolve(path), path, stats.size), path }] : [];
  });
  const archives = (await splitArchivesAmong(files)).map((parts) => parts.map(({ path }) => path));
  return new Map(archives.map(([first = '', ...later]) => [first, later]));
}

/** Visits every file once, and gives the number of bytes in them. Past a limit it rejects with an `InputError`. */
export async function readInput(
  input: Input,
  visitor: InputVisitor,
  options: ReadOptions,
  laterParts: readonly string[] = [],
): Promise<number> {
  const budget = new Budget(nameOfInput(input), options);
  const unpacker = new Unpacker(visitor, budget);
  const found = contentOf(input, visitor, options.signal);
  const rest = laterParts.map((path) => fileOnDisk(path, path, statOf(path).size));
  const content = Array.isArray(found) ? await joinParts(found) : concatenated(found, rest);
  budget.expect(Array.isArray(content) ? content.reduce((sum, { size = 0 }) => sum + size, 0) : content.size);
  await (Array.isArray(content) ? unpacker.readAll(content) : unpacker.readSole(content));
  budget.finish();
  return budget.unpacked;
}

function contentOf(input: Input, visitor: InputVisitor, signal?: AbortSignal): Member | Member[] {
  if (typeof input !== 'string') return Object.entries(input.files).map(([name, content]) => inMemory(name, content));
  const name = nameOfInput(input);
  if (input === '-') return { name, open: () => fromPipe(process.stdin, signal) };
  const stats = statOf(input);
  if (stats.isDirectory()) return listFolder(input, visitor);
  if (stats.isFile()) return fileOnDisk(name, input, stats.size);
  return { name, open: () => fromPipe(createReadStream(input, { highWaterMark: CHUNK }), signal) };
}

function statOf(path: string): Stats {
  try {
    return statSync(path);
  } catch (error) {
    throw new InputError(`${path} ${whyUnreadable(error)}.`);
  }
}

function inMemory(name: string, content: string | Uint8Array): Member {
  const bytes = typeof content === 'string' ? Buffer.from(content) : asBuffer(content);
  function* open() {
    for (let at = 0; at < bytes.length; at += CHUNK) yield bytes.subarray(at, at + CHUNK);
  }
  return { name, size: bytes.length, open };
}

async function* fromPipe(stream: Readable, signal?: AbortSignal): AsyncGenerator<Buffer> {
  try {
    yield* (signal ? addAbortSignal(signal, stream) : stream) as AsyncIterable<Buffer>;
  } catch (error) {
    signal?.throwIfAborted();
    throw new Damage(`It ${whyUnreadable(error)}.`);
  }
}
