import { readdir } from 'node:fs/promises';
import { basename, join, relative, sep } from 'node:path';
import { InputError } from '../input/index.ts';
import { parseReport } from '../report/index.ts';
import { readText } from '../read-text.ts';
import type { FailedInput, FleetReport } from './overview.ts';
import { readStatus, STATUS_SUFFIX } from './status.ts';

/** The JSON reports in and below a folder, and what failed there. Links are relative to `linkFrom`. */
export async function readReports(
  folder: string,
  linkFrom: string,
): Promise<{ reports: FleetReport[]; failed: FailedInput[] }> {
  const files = new Set(
    await readdir(folder, { recursive: true }).catch(() => {
      throw new InputError(`${folder} is not a folder that can be read.`);
    }),
  );
  const stems = [...files]
    .filter((file) => file.endsWith('.json'))
    .map((file) => file.replace(/(\.status)?\.json$/, ''));
  if (stems.length === 0) throw new InputError(`${folder} holds no JSON report. Make them with gatherlens batch.`);

  const reports: FleetReport[] = [];
  const failed: FailedInput[] = [];
  for (const stem of [...new Set(stems)].sort()) {
    const status = await readStatus(join(folder, stem + STATUS_SUFFIX));
    try {
      // A report beside a failure is from an earlier state of the input.
      if (status?.error !== undefined) throw new InputError(status.error);
      const report = await parseReport(await readText(join(folder, `${stem}.json`)));
      const best =
        ['html', 'md'].map((extension) => `${stem}.${extension}`).find((file) => files.has(file)) ?? `${stem}.json`;
      const link = relative(linkFrom, join(folder, best)).split(sep).map(encodeSegment).join('/');
      reports.push({ input: status ? basename(status.input) : stem, link, report });
    } catch (error) {
      failed.push({ input: status ? basename(status.input) : `${stem}.json`, error: (error as Error).message });
    }
  }
  return { reports, failed };
}

/** Brackets too, which would end a Markdown link. */
const encodeSegment = (segment: string) =>
  encodeURIComponent(segment).replace(/[()'*!]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
