import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { pack } from 'tar-stream';

/** Writes a tar.gz from `[path, pieces]` pairs. A file comes as a list of buffers, so that a huge one costs no memory. */
export async function writeArchive(target, files) {
  const tar = pack();
  const written = pipeline(tar, createGzip(), createWriteStream(target));
  for (const [name, pieces] of files) {
    const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
    await pipeline(pieces, tar.entry({ name, size, mtime: new Date(0) }));
  }
  tar.finalize();
  await written;
}
