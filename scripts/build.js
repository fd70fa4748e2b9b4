import { build } from 'esbuild';
import { esbuildTemplates } from './templates.js';

await build({
  entryPoints: ['src/cli/main.ts'],
  outfile: 'dist/gatherlens.cjs',
  bundle: true,
  plugins: [esbuildTemplates],
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  banner: { js: '#!/usr/bin/env node' },
  logLevel: 'warning',
});
