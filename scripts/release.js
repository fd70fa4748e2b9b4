// Writes to release/ all that an air-gapped site needs.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { bundleCli } from './bundle.js';
import { writeExecutable } from './executable.js';
import { billOfMaterials, bundledPackages, nodeRuntime, notices } from './third-party.js';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const { metafile } = await bundleCli();
const packages = [...bundledPackages(metafile), nodeRuntime()];

rmSync('release', { recursive: true, force: true });
mkdirSync('release');
copyFileSync('dist/gatherlens.cjs', 'release/gatherlens.cjs');
copyFileSync('LICENSE', 'release/LICENSE');
await writeExecutable(
  'dist/gatherlens.cjs',
  process.platform === 'win32' ? 'release/gatherlens.exe' : 'release/gatherlens',
);
execFileSync('npm', ['pack', '--silent', '--pack-destination=release'], { shell: process.platform === 'win32' });
writeFileSync('release/THIRD-PARTY-NOTICES.txt', notices(packages));
writeFileSync('release/gatherlens.cdx.json', `${JSON.stringify(billOfMaterials(manifest, packages), undefined, 2)}\n`);

const sum = (file) =>
  `${createHash('sha256')
    .update(readFileSync(`release/${file}`))
    .digest('hex')}  ${file}\n`;
const sums = readdirSync('release').sort().map(sum).join('');
writeFileSync('release/SHA256SUMS', sums);
process.stdout.write(sums);
