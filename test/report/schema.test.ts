import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { toJSONSchema } from 'zod';
import { parseReport, render, REPORT_FORMATS } from '../../src/report/index.ts';
import { reportSchema } from '../../src/report/schema.ts';
import { node } from '../support/objects.ts';
import { planted, reportOf, typical } from '../support/reports.ts';

const PUBLISHED = new URL('../../docs/report.schema.json', import.meta.url).pathname;
const report = await reportOf(typical());

/** Drops what zod spells out for every time and integer, and what a reader assumes anyway. */
const concise = (key, value) =>
  key === 'pattern' || key === 'maximum' || value === Number.MIN_SAFE_INTEGER ? undefined : value;

test('the published schema is the one that reads reports (vitest -u rewrites it)', async () => {
  await expect(`${JSON.stringify(toJSONSchema(reportSchema), concise, 2)}\n`).toMatchFileSnapshot(PUBLISHED);
});

test('reports fit the published schema, and it names all their fields', async () => {
  const closed = readFileSync(PUBLISHED, 'utf8').replaceAll(
    '"additionalProperties": {}',
    '"additionalProperties": false',
  );
  const validate = addFormats(new Ajv2020()).compile(JSON.parse(closed));
  const ignoring = { ...report, ignored: [{ incident: report.incidents[0], reason: 'known' }] };
  const others = [await reportOf([node('a')]), await reportOf(planted('password=a1', 0), { anonymize: true })];
  for (const one of [ignoring, ...others]) expect(validate(one), JSON.stringify(validate.errors)).toBe(true);
  expect(validate({ ...report, verdict: 'fine' })).toBe(false);
});

test.each(REPORT_FORMATS)('a saved report gives the same %s', async (format) => {
  expect(render(await parseReport(render(report, 'json')), format)).toBe(render(report, format));
});

test('fields of a later release are kept', async () => {
  expect(await parseReport(JSON.stringify({ ...report, novelty: 1 }))).toHaveProperty('novelty');
});

test.each([
  ['kind: Pod', 'not valid JSON'],
  ['null', 'no schemaVersion'],
  ['{"schemaVersion":2}', 'needs a newer gatherlens'],
  [JSON.stringify(report).replace('"critical"', '"dire"'), 'damaged at incidents.0.severity'],
])('what is not a report is refused with the reason (%#)', async (text, reason) => {
  await expect(parseReport(text)).rejects.toThrow(reason);
});
