import { readFile } from 'node:fs/promises';
import * as z from 'zod';

export const STATUS_SUFFIX = '.status.json';

const status = z.object({
  version: z.literal(1),
  input: z.string(),
  /** Of the input, the options and the tool's version. */
  fingerprint: z.string(),
  /** Why there is no report. */
  error: z.string().optional(),
});

/** How one input of a batch ended. It is written last, so an input without one is unfinished. */
export type Status = z.infer<typeof status>;

export async function readStatus(file: string): Promise<Status | undefined> {
  try {
    return status.parse(JSON.parse(await readFile(file, 'utf8')));
  } catch {
    return undefined;
  }
}
