import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { nameOf } from '../../src/contract/index.ts';
import { analyzeFiles } from '../support/diagnose.ts';

const pasted = (name) => readFileSync(new URL(`../fixtures/tickets/${name}.txt`, import.meta.url), 'utf8');

async function rootsOf(text) {
  const { report } = await analyzeFiles({ 'paste.txt': text });
  return report.incidents.map(({ roots }) => nameOf(roots[0]));
}

describe('pasted tickets about the network and the control plane', () => {
  it.each([
    ['policy-forgets-dns', ['NetworkPolicy pay/lockdown']],
    ['policy-and-wrong-port', ['NetworkPolicy data/only-reporting', 'Service search/index']],
    ['upstream-dns-silent', ['Deployment kube-system/coredns']],
    ['etcd-rolling-out', []],
    ['webhook-came-up', []],
  ])('%s', async (name, roots) => {
    expect((await rootsOf(pasted(name))).sort()).toEqual(roots);
  });

  it.each([
    ['allows DNS in a second rule', '    ----------\n    To Port: 53/UDP\n    To:\n      NamespaceSelector: <none>\n'],
    ['has lines cut out', '    ...\n'],
  ])('does not blame a described policy that %s', async (_, lines) => {
    const text = pasted('policy-forgets-dns').replace('  Policy Types', `${lines}  Policy Types`);
    expect(await rootsOf(text)).toEqual(['Pod pay/api-5c9d7b6f84-q2w8z']);
  });

  it('reports an etcd member that is still not up after an hour', async () => {
    expect(await rootsOf(pasted('etcd-rolling-out').replace('20s', '70m'))).toEqual(['Pod openshift-etcd/etcd-cp-1']);
  });
});
