import { XzReadableStream } from 'xz-decompress';
import { asBuffer, type ByteReader } from '../byte-reader.ts';
import { cutShort, Damage, messageOf } from '../file.ts';

/** All of the library's streams share one WebAssembly instance behind a lock, on which xz inside xz would wait for ever. */
const internals = XzReadableStream as unknown as {
  _contextMutex: { acquire(): void; release(): void };
  _getModuleInstance(): Promise<void>;
};
internals._contextMutex = { acquire: () => undefined, release: () => undefined };

/** The values of xz-embedded's `xz_ret`, which is all that the library reports. */
const UNSUPPORTED = new Set([2, 3, 4, 6]);
const OUT_OF_INPUT = 8;

export async function* unxz(source: ByteReader): AsyncGenerator<Buffer> {
  const compressed = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const chunk = await source.next();
        if (chunk) controller.enqueue(chunk);
        else controller.close();
      },
    },
    { highWaterMark: 0 },
  );
  // An instance of its own takes the place of the lock.
  await internals._getModuleInstance();
  try {
    for await (const chunk of new XzReadableStream(compressed)) yield asBuffer(chunk);
  } catch (error) {
    const code = /error code (\d+)/.exec(messageOf(error))?.[1];
    throw code === undefined && !isTrap(error) ? error : damageOf(Number(code));
  }
}

const isTrap = (error: unknown) => error instanceof Error && error.name === 'RuntimeError';

function damageOf(code: number): Damage {
  if (code === OUT_OF_INPUT) return cutShort('xz data');
  if (!UNSUPPORTED.has(code)) return new Damage('The xz data is corrupt.');
  return new Damage(
    'The xz data uses a SHA-256 check, a filter or a dictionary that is not supported; unpack it with `xz -d` first.',
  );
}
