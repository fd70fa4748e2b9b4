import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { describeProgress } from '../../src/cli/progress.ts';
import { CLI, gatherlens, scratch } from '../support/cli.ts';

const BROKEN = 'samples/denied-operator.tar.gz';
const HEALTHY = 'samples/healthy.tar.gz';
const json = (...args) => JSON.parse(gatherlens('--format', 'json', ...args).stdout);

describe('the samples', () => {
  it.each([
    ['blocked-drain.tar.gz', 'CephCluster'],
    ['denied-operator.tar.gz', 'ClusterRoleBinding'],
    ['pasted-terminal.txt', 'ClusterRoleBinding'],
    ['stuck-deletion.tar.gz', /^(Kiali|Deployment)$/],
    ['hosted-cluster-deletion.tar.xz', 'AWSCluster'],
    ['calico-upgrade.tar.gz', /^(Installation|Deployment)$/],
  ])('%s is one incident, rooted in a %s', (sample, kind) => {
    expect(json(`samples/${sample}`).incidents.map(({ roots }) => roots[0].kind)).toEqual([
      expect.stringMatching(kind),
    ]);
  });

  it('healthy.tar.gz is healthy', () => {
    expect(json(HEALTHY).verdict).toBe('healthy');
  });
});

describe('analyze', () => {
  it('writes every report that is asked for, and is quiet on standard error in a pipe', () => {
    const path = scratch();
    const { status, stdout, stderr } = gatherlens(
      'analyze',
      BROKEN,
      '-o',
      path('a.html'),
      '-o',
      path('a.md'),
      '-o',
      path('a.json'),
    );
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    expect(stdout).not.toContain('\x1b');
    expect(readdirSync(path())).toEqual(['a.html', 'a.json', 'a.md']);
    expect(gatherlens('render', path('a.json'), '--format', 'html').stdout).toBe(readFileSync(path('a.html'), 'utf8'));
  });

  it('gives the same bytes in any time zone and locale', () => {
    const inPlace = (env) => gatherlens(BROKEN, '--format', 'html', { env }).stdout;
    expect(inPlace({ TZ: 'Asia/Kathmandu', LC_ALL: 'tr_TR.UTF-8' })).toBe(inPlace({ TZ: 'UTC' }));
  });

  it('reads standard input', () => {
    const { incidents } = json('-', { input: readFileSync('samples/pasted-terminal.txt') });
    expect(incidents[0].chain[0].evidence[0].file).toBe('stdin');
  });

  it('exits with 1 only if --fail-on is met by an incident that is not ignored', () => {
    expect(gatherlens(BROKEN, '--fail-on', 'minor').status).toBe(1);
    expect(gatherlens(HEALTHY, '--fail-on', 'minor').status).toBe(0);
    expect(gatherlens(BROKEN, '--fail-on', 'minor', '--ignore', '*@*tigera-operator*').status).toBe(0);
  });

  it('keeps the aliases of an earlier capture, in a file that only its owner can read', () => {
    const map = scratch()('aliases.json');
    const nodes = (sample) =>
      json(sample, '--anonymize-map', map).clusters[0].overview.nodes.map(({ object }) => object.name);
    const first = nodes('samples/ticket/before.tar.gz');
    expect(first.join()).not.toContain('worker-1');
    expect(nodes('samples/ticket/after.tar.gz')).toEqual(first);
    expect(statSync(map).mode & 0o777).toBe(0o600);
  });
});

describe('a call that cannot work gets one sentence and exit 2', () => {
  it.each([
    [['nowhere.tar.gz'], 'nowhere.tar.gz does not exist'],
    [['LICENSE'], 'No cluster data was found in LICENSE'],
    [[BROKEN, '-o', 'report.pdf'], 'report.pdf tells no format'],
    [[BROKEN, '-o', 'no/such/folder/report.html'], 'its folder does not exist'],
    [['samples/pasted-terminal.txt', '-o', 'samples/pasted-terminal.txt'], 'is an input'],
    [[BROKEN, '--fail-on', 'awful'], 'critical, major, minor'],
    [[BROKEN, '--no-redact'], 'unknown option'],
    [[BROKEN, '--max-files', '3'], '--max-files'],
    [['render', 'package.json'], 'not a gatherlens report'],
  ])('%j', (args, message) => {
    const { status, stdout, stderr } = gatherlens(...args);
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
    expect(stderr).toContain(message);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  it('and leaves the previous report as it was', () => {
    const path = scratch({ 'report.html': 'previous' });
    expect(gatherlens('LICENSE', '-o', path('report.html')).status).toBe(2);
    expect(readdirSync(path()).map((file) => readFileSync(path(file), 'utf8'))).toEqual(['previous']);
  });

  it('with credentials masked in it', () => {
    const { stderr } = gatherlens('https://admin:tr0ub4dor@files.example.com/dump.tar');
    expect(stderr).toContain('[redacted');
    expect(stderr).not.toContain('tr0ub4dor');
  });
});

describe('a run', () => {
  it('takes a closed pipe for no error', () => {
    const script = `set -o pipefail; "$0" "$1" get ${HEALTHY} events,pods,clusterroles -o json | head -c 1`;
    expect(spawnSync('bash', ['-c', script, process.execPath, CLI], { encoding: 'utf8' })).toMatchObject({
      status: 0,
      stdout: '{',
    });
  });

  it('ends on Ctrl-C while it waits for input, and writes nothing', async () => {
    const path = scratch();
    const child = spawn(process.execPath, [CLI, '-', '-o', path('report.html')]);
    // More than a pipe holds, so this returns only once the program is reading.
    await new Promise((resolve) => child.stdin.write('a line of a log\n'.repeat(100_000), resolve));
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
    expect(readdirSync(path())).toEqual([]);
  });

  it('tells bytes, rate and time left', () => {
    expect(describeProgress(2e9, 8e9, 10_000)).toMatch(/^Reading [\d.]+ G\w+ of [\d.]+ G\w+, \d+ M\w+\/s, 30s left$/);
  });
});

it('has examples in the help of every command', () => {
  const commands = [...gatherlens('--help').stdout.matchAll(/^ {2}(\w+) \[options\]/gm)].map(([, name]) => name);
  expect(commands).toEqual(expect.arrayContaining(['analyze', 'why', 'fleet']));
  for (const name of commands)
    expect(gatherlens(name, '--help').stdout, name).toMatch(new RegExp(`Examples:\\n.*gatherlens ${name}`));
});

it('lists the analyzers, and explains one', () => {
  expect(gatherlens('analyzers').stdout).toMatch(/^pods\/health +\S/m);
  expect(gatherlens('analyzers', 'site/ceph-not-healthy', '--rules', 'samples/rules').stdout).toContain('HEALTH_OK');
  expect(gatherlens('analyzers', 'nothing').status).toBe(2);
});

it('fails a preflight only when it is asked to', () => {
  const args = ['preflight', 'samples/ticket/before.tar.gz', '--drain', 'worker-3'];
  expect(gatherlens(...args)).toMatchObject({ status: 0, stdout: expect.stringContaining('held by budget ledger') });
  const { status, stdout } = gatherlens(...args, '--fail-on', 'warning', '--format', 'json');
  expect([status, JSON.parse(stdout).outcome]).toEqual([1, 'blocked']);
  expect(gatherlens(...args.slice(0, 2)).status).toBe(2);
});
