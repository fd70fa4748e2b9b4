import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Kinds } from '../../src/kube/kinds.ts';
import { render, REPORT_FORMATS } from '../../src/report/index.ts';
import { CREDENTIALS } from '../support/credentials.ts';
import { object } from '../support/objects.ts';
import { failing, HOSTILE, planted, reportOf, widget } from '../support/reports.ts';

const whole = (report, format) => render(report, format, { maxSize: Infinity });

describe('credentials', () => {
  test.each(CREDENTIALS)('$name is in no format', async ({ text, secrets }) => {
    // A command's arguments lose their control characters, and no analyzer passes a file as one.
    const report = await reportOf(planted(text, 0, { argument: /\p{Cc}/u.test(text) ? 'x' : text }));
    expect(report.incidents).toHaveLength(1);
    expect(report.redaction.masked).not.toEqual({});
    for (const format of REPORT_FORMATS)
      for (const secret of secrets) expect(whole(report, format), format).not.toContain(secret);
  });

  test('are masked before a long message is cut', async () => {
    const paddings = Array.from({ length: 60 }, (_, step) => 'word '.repeat(step + 25));
    const parts = paddings.map((padding, index) => planted(`${padding}https://a:hunter2hunter2@host`, index));
    expect(render(await reportOf(parts), 'json')).not.toContain(':hun');
  });

  test('of a Secret are masked whatever they look like, and its keys stay', async () => {
    const secret = object(Kinds.Secret, 'shop/db', { data: { dsn: 'plainword' } });
    const json = render(await reportOf([failing(secret)]), 'json');
    expect(json).toContain('dsn: [redacted:secret]');
    expect(json).not.toContain('plainword');
  });

  test("a site's own pattern covers names and paths, and leaves the report valid", async () => {
    const report = await reportOf([widget('heron/app')], { redact: ['heron|major|proven|all'] });
    expect(render(report, 'json')).not.toContain('heron');
    expect(report.incidents[0]).toMatchObject({ severity: 'major', confidence: 'proven' });
  });
});

describe('hostile text', async () => {
  const named = HOSTILE.map((name) => widget('shop/x', {}, { metadata: { name } }));
  const report = await reportOf([HOSTILE.map(planted), named]);
  report.incidents[0].url = 'javascript:alert(1)';

  test.each(REPORT_FORMATS)('puts no control character into %s, even from a saved report', (format) => {
    const saved = { ...report, incidents: report.incidents.map((one) => ({ ...one, title: HOSTILE.join() })) };
    expect(whole(saved, format)).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
  });

  test('is inert in Markdown', () => {
    const blocks = /^ *(`{3,})(\w+)\n([^]*?)\n *\1$/gm;
    const markdown = whole(report, 'markdown');
    const prose = markdown.replace(blocks, '').replace(/(`+)(?!`).*?[^`\n]\1(?!`)/g, '');
    expect(markdown).toContain('`@octocat`');
    expect(prose.replace(/<\/?(details|summary)>/g, '')).not.toMatch(/[`@<>[\]]|#\d|https:|:smile:|^\//m);
    expect(prose.split('</details>')).toHaveLength(prose.split('<details>').length);
    const rows = markdown.split('\n').filter((line) => line.startsWith('|'));
    expect(new Set(rows.map((row) => row.split('|').length))).toEqual(new Set([5, 7]));
  });

  test('is inert in Mermaid', async () => {
    const markdown = whole(
      await reportOf([named, named.map((because, n) => widget(`a/b${n}`, { because }))]),
      'markdown',
    );
    const labels = [...markdown.matchAll(/^ {2}n\d\[(.*)\]$/gm)].map(([, label]) => label);
    expect(labels).toHaveLength(2 * HOSTILE.length);
    for (const label of labels) expect(label).toMatch(/^"([\w :./-]|#\d+;)+"$/);
  });

  test('is inert in Jira', () => {
    const parts = whole(report, 'jira').split(/\{noformat\}/i);
    const prose = parts.filter((_, index) => index % 2 === 0).join('');
    expect(parts.length % 2).toBe(1);
    expect(prose).toContain('&#91;&#126;admin&#93;');
    expect(prose.replaceAll('(!)', '')).not.toMatch(/[{}[\]<!~]|https:/);
  });

  test('opens no code tag in the brief', () => {
    expect(whole(report, 'brief')).not.toMatch(/\[\/?code\]/);
  });

  test('reaches the commands of the collect script as arguments, and runs nothing', () => {
    const folder = mkdtempSync(join(tmpdir(), 'collect-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, 'kubectl'), '#!/bin/sh\nprintf "%s\\n" "$@"\nexit 1\n', { mode: 0o755 });
    const env = { PATH: `${folder}:/usr/bin:/bin` };
    execFileSync('sh', ['-c', render(report, 'collect')], { cwd: folder, env, stdio: 'pipe' });

    const files = readdirSync(folder, { recursive: true }).map(String);
    const outputs = files
      .filter((file) => file.endsWith('.txt'))
      .map((file) => readFileSync(join(folder, file), 'utf8'));
    expect(files.join()).not.toContain('owned');
    expect(outputs).toHaveLength(report.incidents.length);
    expect(outputs.join()).toContain('$(touch owned)');
  });

  test.each(['html', 'markdown', 'jira', 'brief'])('gives no script link in %s', (format) => {
    expect(whole(report, format)).not.toContain('javascript:');
  });
});
