import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { inject } from 'postject';

/** Node looks for this marker in itself to learn that it carries a program. */
const SENTINEL = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2';

/** A copy of the running Node with the script inside. */
export async function writeExecutable(script, target) {
  if (process.config.variables.node_shared) {
    throw new Error('This Node needs its shared library, so it cannot stand alone. Use a build from nodejs.org.');
  }
  const folder = mkdtempSync(join(tmpdir(), 'gatherlens-release-'));
  const onMac = (...args) => process.platform === 'darwin' && execFileSync('codesign', [...args, target]);
  try {
    // By a relative name, since the script's path is kept in the executable.
    copyFileSync(script, join(folder, basename(script)));
    const config = { main: basename(script), output: 'program.blob', disableExperimentalSEAWarning: true };
    writeFileSync(join(folder, 'config.json'), JSON.stringify(config));
    execFileSync(process.execPath, ['--experimental-sea-config', 'config.json'], { cwd: folder, stdio: 'pipe' });
    copyFileSync(process.execPath, target);
    chmodSync(target, 0o755);
    onMac('--remove-signature');
    await inject(target, 'NODE_SEA_BLOB', readFileSync(join(folder, config.output)), {
      sentinelFuse: SENTINEL,
      machoSegmentName: 'NODE_SEA',
    });
    onMac('--sign', '-');
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
