import { expect, it } from 'vitest';
import { analyze, InputError, parseReport, render } from '../src/index.ts';

const SAMPLE = 'samples/denied-operator.tar.gz';

it('analyses, tells its progress, and renders what it can read back', async () => {
  const progress = [];
  const report = await analyze(SAMPLE, { onProgress: (bytes, total) => progress.push(bytes / total) });
  expect(progress.at(-1)).toBe(1);
  expect(await parseReport(render(report, 'json'))).toEqual(report);
});

it('stops when it is aborted', async () => {
  const controller = new AbortController();
  const run = analyze(SAMPLE, { signal: controller.signal, onProgress: () => controller.abort(new Error('enough')) });
  await expect(run).rejects.toThrow('enough');
});

it('rejects input without cluster data', async () => {
  await expect(analyze({ name: 'mail', files: { 'mail.txt': 'Please help.' } })).rejects.toThrow(InputError);
});
