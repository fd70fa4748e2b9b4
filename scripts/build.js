// Builds the CLI into dist/. With --package, also what else the npm package holds.
import { writeFileSync } from 'node:fs';
import { bundle, bundleCli } from './bundle.js';

const { metafile } = await bundleCli();

if (process.argv.includes('--package')) {
  const [{ writeDeclarations }, { bundledPackages, notices }] = await Promise.all([
    import('./declarations.js'),
    import('./third-party.js'),
  ]);
  await bundle('src/index.ts', 'dist/library.cjs');
  writeDeclarations('src/index.ts', 'dist/types');
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', notices(bundledPackages(metafile)));
}
