import { existsSync } from 'node:fs';
import glob from 'fast-glob';

const CASES = '../shared/cases';

/** The inputs of the case collection that may stand beside a checkout. Without it there are none. */
export const sharedInputs = (pattern = '*/*/*') =>
  existsSync(CASES)
    ? glob
        .sync(pattern, { cwd: CASES, onlyFiles: false, absolute: true, ignore: ['**/expected.json', '**/README.md'] })
        .sort()
    : [];
