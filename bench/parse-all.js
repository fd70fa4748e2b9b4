// The yardstick for large clusters: every YAML file of a folder through js-yaml, and nothing else.
import { readFileSync } from 'node:fs';
import glob from 'fast-glob';
import { CORE_SCHEMA, loadAll } from 'js-yaml';

for (const file of glob.sync('**/*.yaml', { cwd: process.argv[2], absolute: true })) {
  loadAll(readFileSync(file, 'utf8'), undefined, { schema: CORE_SCHEMA, json: true });
}
