import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import glob from 'fast-glob';
import { seeded } from './random.js';

const GB = 1e9;
const ERROR_LINE = /^.*(?:error|fail|unable|refused|timeout|\bE\d{4} ).*$/gim;
const BLANK = '\0'.repeat(8);

const exactCopies = (content) => ({ size: content.length, copy: () => content });

/** Ends each error line with a word of its own. Numbers would not do, since the scan folds lines that differ in those. */
function distinctCopies(content, random) {
  const form = Buffer.from(content.toString('latin1').replace(ERROR_LINE, `$& ${BLANK}`), 'latin1');
  function copy() {
    const bytes = Buffer.from(form);
    for (let at = 0; (at = bytes.indexOf(BLANK, at)) >= 0;)
      bytes.write(random.text(BLANK.length, 'abcdefghijklmnopqrstuvwxyz'), at);
    return bytes;
  }
  return { size: form.length, copy };
}

/** The files of an unpacked dump, with its logs repeated to `bytes` in all. The largest log alone becomes 1 GB. */
export function* withRepeatedLogs(folder, bytes, { isDistinct = false } = {}) {
  const files = glob
    .sync('**', { cwd: folder, dot: true, followSymbolicLinks: false })
    .sort()
    .map((path) => [path, readFileSync(join(folder, path))]);
  const logs = files.filter(([path, content]) => path.endsWith('.log') && content.length > 0);
  const [largest] = logs.toSorted(([, a], [, b]) => b.length - a.length);
  if (!largest) throw new Error('The archive has no logs to repeat.');
  const rest = logs.reduce((sum, [, content]) => sum + content.length, 0) - largest[1].length;
  const random = seeded(1);

  for (const file of files) {
    const [path, content] = file;
    const isLog = logs.includes(file);
    const times = Math.max(1, Math.ceil(file === largest ? GB / content.length : isLog ? (bytes - GB) / rest : 1));
    const { size, copy } = isLog && isDistinct ? distinctCopies(content, random) : exactCopies(content);
    yield [path, repeat(copy, times), size * times];
  }
}

function* repeat(make, times) {
  for (let made = 0; made < times; made++) yield make();
}
