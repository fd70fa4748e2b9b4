import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, rmSync } from 'node:fs';

const WARM_UP = ['samples/pasted-terminal.txt', 'samples/blocked-drain.tar.gz'];

/** V8 compiles a function when it is first called, so the bytecode is saved at the end of a real run. */
const RUN_AND_SAVE = `
  process.argv.splice(1, 0, 'gatherlens');
  const { script, BYTECODE } = require('./dist/launcher.cjs');
  process.on('exit', () => require('node:fs').writeFileSync(BYTECODE, script.createCachedData()));
`;

/** Must follow every change of the bundle: V8 tells stale bytecode only by the length of its source. */
export function writeLauncher() {
  rmSync('dist/gatherlens.bytecode', { force: true });
  copyFileSync('scripts/launcher.cjs', 'dist/launcher.cjs');
  chmodSync('dist/launcher.cjs', 0o755);
  execFileSync(process.execPath, ['-e', RUN_AND_SAVE, ...WARM_UP], { stdio: ['ignore', 'ignore', 'inherit'] });
}
