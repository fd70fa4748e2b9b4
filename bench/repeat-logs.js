import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import glob from 'fast-glob';

const GB = 1e9;

/** The files of an unpacked dump, with its logs repeated to `bytes` in all. The largest log alone becomes 1 GB. */
export function withRepeatedLogs(folder, bytes) {
  const files = glob
    .sync('**', { cwd: folder, dot: true, followSymbolicLinks: false })
    .sort()
    .map((path) => [path, readFileSync(join(folder, path))]);
  const logs = files.filter(([path, content]) => path.endsWith('.log') && content.length > 0);
  const [largest] = logs.toSorted(([, a], [, b]) => b.length - a.length);
  if (!largest) throw new Error('The archive has no logs to repeat.');
  const rest = logs.reduce((sum, [, content]) => sum + content.length, 0) - largest[1].length;

  return files.map((file) => {
    const times = file === largest ? GB / file[1].length : logs.includes(file) ? (bytes - GB) / rest : 1;
    return [file[0], Array(Math.max(1, Math.ceil(times))).fill(file[1])];
  });
}
