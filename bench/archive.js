import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { pack } from 'tar-stream';

/** Writes a tar.gz. A file is `[path, pieces]`, or `[path, pieces, size]` where its pieces are made as they are read. */
export async function writeArchive(target, files) {
  const tar = pack();
  const written = pipeline(tar, createGzip(), createWriteStream(target));
  for (const [name, pieces, size = pieces.reduce((sum, piece) => sum + piece.length, 0)] of files)
    await pipeline(pieces, tar.entry({ name, size, mtime: new Date(0) }));
  tar.finalize();
  await written;
}
