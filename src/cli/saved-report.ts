import { open } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import type { Report } from '../contract/index.ts';
import { readText } from '../read-text.ts';
import { parseReport, ReportError } from '../report/index.ts';

export async function readSavedReport(file: string): Promise<Report> {
  try {
    return await parseReport(file === '-' ? await text(process.stdin) : await readText(file));
  } catch (error) {
    throw error instanceof ReportError ? new ReportError(`${file}: ${error.message}`) : error;
  }
}

/** Tells a saved report from a dump by its ends, where its keys stand whether or not `jq -S` has sorted them. */
export async function isSavedReport(path: string): Promise<boolean> {
  const file = await open(path).catch(() => undefined);
  try {
    const info = await file?.stat();
    if (!file || !info?.isFile()) return false;
    const textAt = async (position: number) =>
      (await file.read(Buffer.alloc(512), 0, 512, position)).buffer.toString().replaceAll('\0', '');
    const [head, tail] = [await textAt(0), await textAt(Math.max(0, info.size - 512))];
    return /^\W*\{/.test(head) && /"schemaVersion":\s*\d+,\s*"tool"/.test(head + tail);
  } finally {
    await file?.close();
  }
}
