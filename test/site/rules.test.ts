import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { nameOf } from '../../src/contract/index.ts';
import { analyze } from '../../src/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { readIgnoreFile } from '../../src/site/ignore-file.ts';
import { requiredLiteral } from '../../src/site/log-pattern.ts';
import { scratch } from '../support/cli.ts';
import { complete, dump, file, log } from '../support/dump.ts';
import { crashing, deployment, object, waiting } from '../support/objects.ts';

const ruleFile = (body) =>
  `version: 1\nrules:\n  - id: mine\n    title: Mine\n    severity: minor\n    advice: Call us.\n${body.map((line) => `    ${line}\n`).join('')}`;
const withRule = (body, ...parts) =>
  analyze({ name: 'test', files: dump(parts) }, { rules: [scratch({ 'r.yaml': ruleFile(body) })('r.yaml')] });
const roots = ({ incidents }) => incidents.map(({ cause, roots }) => `${cause} ${nameOf(roots[0])}`);

const Backup = { group: 'example.com', kind: 'Backup' };
const backup = (name, status) => object(Backup, `ops/${name}`, { status });

describe('a rule on objects', () => {
  it('fires where its condition holds, counts in whole numbers, and quotes the field', async () => {
    const report = await withRule(
      ['kind: backups', 'when: object.status.warnings - 1 > 0'],
      backup('a', { warnings: 2 }),
      backup('b', { warnings: 1 }),
      backup('c', {}),
    );
    expect(roots(report)).toEqual(['site/mine Backup ops/a']);
    expect(report.incidents[0].chain[0].evidence[0].quote).toBe('warnings: 2');
  });

  it('measures time from the capture', async () => {
    const older = (hours) =>
      withRule(
        ['kind: Backup', `when: now - timestamp(object.metadata.creationTimestamp) > duration('${hours}h')`],
        backup('a', {}),
      );
    expect([roots(await older(23)).length, roots(await older(25)).length]).toEqual([1, 0]);
  });

  it('does not take a field that a table leaves out for an absent one', async () => {
    const table = file(
      'paste.txt',
      '$ kubectl get pods -n shop\nNAME   READY   STATUS    RESTARTS   AGE\nweb    1/1     Running   0          9d\n',
    );
    expect(roots(await withRule(['kind: pod', 'when: "!has(object.spec.priorityClassName)"'], table))).toEqual([]);
  });

  it('is reported as failed if its condition makes no sense, and the verdict is then not healthy', async () => {
    const report = await withRule(['kind: Backup', 'when: objekt.status.phase == "x"'], backup('a', { phase: 'x' }));
    expect(report).toMatchObject({ verdict: 'inconclusive', coverage: { failedAnalyzers: [{ id: 'site/mine' }] } });
  });

  it('joins the graph through the object that it blames, and keeps its advice and link', async () => {
    const agent = deployment('ops/agent', [waiting('CreateContainerConfigError', 'secret "bucket" not found')]);
    const rule = [
      'kind: Backup',
      'when: object.status.warnings > 0',
      'url: https://kb.example.com/1',
      'blame: { kind: deploy, name: agent }',
    ];
    const { incidents } = await withRule(rule, backup('a', { warnings: 1 }), agent.all, complete(Kinds.Secret, 'ops'));
    expect(incidents).toMatchObject([{ roots: [{ kind: 'Secret' }], url: 'https://kb.example.com/1' }]);
    expect(incidents[0].affected.map(nameOf)).toContain('Backup ops/a');
    expect(incidents[0].fix[0].text).toBe('Call us.');
  });
});

describe('a rule on logs', () => {
  it('explains the crash of the pod that logged it', async () => {
    const { all, pods } = deployment('shop/web', [crashing()]);
    const report = await withRule(
      ["log: 'E(?P<code>\\d+)'"],
      all,
      log(pods[0], ['starting', 'E42'], { previous: true }),
    );
    expect(roots(report)).toEqual([`site/mine Pod shop/${pods[0].metadata.name}`]);
  });

  it('fires on a running pod only while the line still occurs', async () => {
    const { all, pods } = deployment('shop/web');
    const ended = async (endedAgo) =>
      roots(await withRule(['log: licence has expired'], all, log(pods[0], ['the licence has expired'], { endedAgo })));
    expect([(await ended('1m')).length, (await ended('5h')).length]).toEqual([1, 0]);
  });

  it('filters lines only by text that every match holds', () => {
    const piece = fc.constantFrom(
      'abcdefg',
      'xy',
      '\\.',
      '.',
      '?',
      '*',
      '+',
      '{0,2}',
      '|',
      '(abcdefgh)',
      '[a-z(]',
      '\\d',
      '(?:q|rstuvwxy)',
    );
    fc.assert(
      fc.property(fc.array(piece, { minLength: 1, maxLength: 6 }), (pieces) => {
        const source = pieces.join('');
        fc.pre(!/(^|[|?*+}])[?*+{]/.test(source.replaceAll('(?:', '(')));
        const matches = fc.sample(fc.stringMatching(new RegExp(`^(?:${source})$`)), { seed: 1, numRuns: 20 });
        for (const match of matches) expect(match).toContain(requiredLiteral(source) ?? '');
      }),
      { seed: 5, numRuns: 300 },
    );
    expect(requiredLiteral('cannot load (\\w+) at all')).toBe('cannot load ');
  });
});

describe('a mistake is reported with file, line and what was expected', () => {
  it.each([
    [['kind: Pod', 'when: object.('], /r\.yaml:8: rules\.0\.when: expected a CEL expression/],
    [["log: '(?=x)'"], /r\.yaml:7: rules\.0\.log: expected an RE2/],
    [['kind: Pod'], /r\.yaml:3: .*expected either `kind` with `when`, or `log`/],
    [['log: x', 'blaim: y'], /r\.yaml:8: rules\.0\.blaim: Unrecognized key/],
    [['log: x', 'url: javascript:alert(1)'], /r\.yaml:8: .*expected an http/],
    [['log: [x'], /r\.yaml:\d+: this is not valid YAML/],
  ])('%j', async (body, message) => {
    await expect(withRule(body, backup('a', {}))).rejects.toThrow(message);
  });

  it('as is a rule file inside the dump', async () => {
    const path = scratch({ ...dump(backup('a', {})), 'rules/r.yaml': ruleFile(['log: x']) });
    await expect(analyze(path(), { rules: [path('rules')] })).rejects.toThrow('never loaded from a dump');
  });
});

describe('the sample rules', () => {
  it.each([
    ['samples/blocked-drain.tar.gz', 'https://kb.example.com/storage/change-freeze'],
    ['samples/ticket/before.tar.gz', 'https://kb.example.com/billing/ledger-rates'],
  ])('add their link to the one incident of %s', async (sample, url) => {
    expect((await analyze(sample, { rules: ['samples/rules'] })).incidents).toMatchObject([{ url }]);
  });
});

describe('an ignore file', () => {
  const text = 'version: 1\r\nignore:\r\n  - incident: "*@*shop/web"\r\n    reason: Being retired\r\n';

  it('sets incidents aside with their reason, also as Windows saves it', async () => {
    const ignore = await readIgnoreFile(scratch({ 'i.yaml': Buffer.from(`\ufeff${text}`, 'utf16le') })('i.yaml'));
    const files = dump(deployment('shop/web', [crashing()]).all, deployment('shop/web2', [crashing()]).all);
    const { incidents, ignored } = await analyze({ name: 'test', files }, { ignore });
    expect(incidents.map(({ id }) => id)).toEqual([expect.stringMatching(/shop\/web2$/)]);
    expect(ignored).toMatchObject([{ reason: 'Being retired' }]);
  });

  it('must give a reason', async () => {
    const path = scratch({ 'i.yaml': text.replace(/ +reason.*/, '') });
    await expect(readIgnoreFile(path('i.yaml'))).rejects.toThrow(/i\.yaml:3: ignore\.0\.reason: expected the reason/);
  });
});
