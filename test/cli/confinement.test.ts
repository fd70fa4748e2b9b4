import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, it } from 'vitest';
import { CLI, scratch } from '../support/cli.ts';

const SAMPLE = 'samples/hosted-cluster-deletion.tar.xz';

function deeds(...args) {
  const home = scratch({ '.kube/config': 'apiVersion: v1\nkind: Config\n' });
  const { output, status } = spawnSync(
    process.execPath,
    ['--require', resolve('test/cli/confinement.cjs'), CLI, ...args],
    {
      stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
      env: { HOME: home(), KUBECONFIG: home('.kube/config') },
    },
  );
  expect(status).toBe(0);
  const seen = JSON.parse(output[3]);
  expect(seen.filter(([deed, what]) => deed === 'socket' || what?.includes('.kube'))).toEqual([]);
  return (wanted) => seen.filter(([deed]) => deed === wanted).map(([, what]) => what);
}

it.each([
  ['analyze', SAMPLE, '--rules', 'samples/rules'],
  ['get', SAMPLE, 'pods'],
  ['logs', SAMPLE, '--grep', 'error'],
  ['diff', SAMPLE, SAMPLE],
])('%s opens no socket, reads no kubeconfig, runs nothing and writes nothing', (...args) => {
  const did = deeds(...args);
  expect(did('read')).toContain(SAMPLE);
  expect([...did('program'), ...did('write')]).toEqual([]);
});

it('writes only the report that it was asked for, by way of a file beside it', () => {
  const path = scratch();
  const writes = deeds(SAMPLE, '-o', path('report.html'))('write');
  expect(writes).not.toEqual([]);
  expect(writes.filter((file) => !file.startsWith(path('.report.html.')))).toEqual([]);
});

it('runs only itself in a batch, and writes only into its folder', () => {
  const path = scratch();
  const did = deeds('batch', SAMPLE, '--out', path('out'));
  expect(did('program')).toEqual([`${process.execPath} ${CLI}`]);
  expect(did('write').filter((file) => !file.startsWith(path('out')))).toEqual([]);
});
