import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runAnalysis } from '../src/analyze.ts';
import { compare } from '../src/diff/compare.ts';
import { parseAliasMap } from '../src/redact/index.ts';
import { parseReport, render, REPORT_FORMATS } from '../src/report/index.ts';
import { readIgnoreFile } from '../src/site/ignore-file.ts';

const stored = (name) => `test/fixtures/stored-v1/${name}`;
const storedReport = () => parseReport(readFileSync(stored('report.json'), 'utf8'));

test.each(REPORT_FORMATS.filter((format) => format !== 'collect'))(
  'a report of version 1 renders as %s',
  async (format) => {
    expect(render(await storedReport(), format)).toContain('anon-host-3');
  },
);

test('rules, an ignore file and an alias map of version 1 give the incident that they gave then', async () => {
  const { report } = await runAnalysis(['samples/ticket/before.tar.gz'], {
    rules: [stored('rules.yaml')],
    ignore: await readIgnoreFile(stored('ignore.yaml')),
    anonymize: parseAliasMap(readFileSync(stored('aliases.json'), 'utf8')),
  });
  expect(report.ignored.map(({ reason }) => reason)).toEqual(['The billing team knows.']);
  expect(compare(await storedReport(), report)).toMatchObject({
    unchanged: [{ cause: 'site/rates-forbidden' }],
    new: [],
    changes: [],
  });
});
