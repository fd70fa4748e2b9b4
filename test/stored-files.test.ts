import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runAnalysis } from '../src/analyze.ts';
import { isSavedReport } from '../src/cli/saved-report.ts';
import { compare } from '../src/diff/compare.ts';
import { parseAliasMap } from '../src/redact/index.ts';
import { parseReport, render, REPORT_FORMATS } from '../src/report/index.ts';
import { readIgnoreFile } from '../src/site/ignore-file.ts';
import { scratch } from './support/cli.ts';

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

test.each([
  ['from a wiki', (text) => `\`\`\`yaml\n${text.replaceAll(': ', ':\u00a0')}\`\`\`\n`],
  ['with old line ends', (text) => text.replaceAll('\n', '\r')],
  ['with its version in quotes', (text) => text.replace('1', '"1"')],
])('an ignore file opens %s', async (_, change) => {
  const path = scratch({ file: change(readFileSync(stored('ignore.yaml'), 'utf8')) });
  expect(await readIgnoreFile(path('file'))).toEqual(await readIgnoreFile(stored('ignore.yaml')));
});

test('an empty ignore file is called so', async () => {
  await expect(readIgnoreFile(scratch({ file: '' })('file'))).rejects.toThrow('is empty');
});

test('a report is told from a dump whatever the order of its fields', async () => {
  const { incidents, ...rest } = await storedReport();
  const path = scratch({ report: JSON.stringify({ incidents, ...rest }), dump: '{"kind":"List","items":[]}' });
  expect([await isSavedReport(path('report')), await isSavedReport(path('dump'))]).toEqual([true, false]);
});
