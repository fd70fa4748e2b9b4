import { open } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import type { Report } from '../contract/index.ts';
import { readText } from '../read-text.ts';
import { parseReport, ReportError } from '../report/index.ts';

/** With any of its fields, since a tool such as `jq` may have reordered them. */
const OPENS_LIKE_REPORT = /^\W*\{\s*"(schemaVersion|tool|verdict|clusters|incidents|ignored|notes|coverage|redaction)"/;

export async function readSavedReport(file: string): Promise<Report> {
  try {
    return await parseReport(file === '-' ? await text(process.stdin) : await readText(file));
  } catch (error) {
    throw error instanceof ReportError ? new ReportError(`${file}: ${error.message}`) : error;
  }
}

/** Tells a saved report from a dump without reading all of it. */
export async function isSavedReport(path: string): Promise<boolean> {
  const file = await open(path).catch(() => undefined);
  try {
    const info = await file?.stat();
    if (!file || !info?.isFile()) return false;
    const { buffer } = await file.read(Buffer.alloc(512), 0, 512, 0);
    return OPENS_LIKE_REPORT.test(buffer.toString().replaceAll('\0', ''));
  } finally {
    await file?.close();
  }
}
