import * as z from 'zod';
import { readConfigFile, versionOne } from './config-file.ts';
import type { IgnoreEntry } from '../options.ts';

const text = (expected: string) => z.string(`expected ${expected}`).trim().min(1, `expected ${expected}`);

const ignoreFile = z.strictObject({
  version: versionOne,
  ignore: z.array(
    z.strictObject({
      incident: text('an incident id or a cause'),
      cluster: text('a cluster name').optional(),
      reason: text('the reason why it is set aside'),
    }),
  ),
});

export const readIgnoreFile = async (file: string): Promise<IgnoreEntry[]> =>
  (await readConfigFile(file, ignoreFile)).content.ignore;
