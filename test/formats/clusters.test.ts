import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { Kinds } from '../../src/kube/kinds.ts';
import { tarOf } from '../input/archives.ts';
import { crashing, node, object, pod } from '../support/objects.ts';
import { bare, json, list, perObject, read, stamp, under, yaml } from './support.ts';

const named = (infrastructureName) => object(Kinds.Infrastructure, 'cluster', { status: { infrastructureName } });
const capture = (age, ...objects) => ({ timestamp: stamp(age), ...perObject(...objects) });
const packed = async (files) => gzipSync(await tarOf(files));
const namesOf = ({ clusters }, kind) =>
  Object.fromEntries(clusters.map((one) => [one.name, one.list(kind).map(({ name }) => name)]));

describe('several inputs', () => {
  it('are one cluster unless they show otherwise', async () => {
    const result = await read(
      capture('0s', named('east'), node('a')),
      { 'b.yaml': yaml(node('b')) },
      capture('5m', named('east'), node('c')),
    );
    expect(namesOf(result, Kinds.Node)).toEqual({ east: ['a', 'b', 'c'] });
  });

  it('are apart where they do, and a loose file goes with the dump beside it', async () => {
    const result = await read({
      ...under('one/mg', capture('0s', named('east'), node('a'))),
      ...under('two/mg', capture('0s', named('west'), node('b'))),
      'two/extra/node.yaml': yaml(node('c')),
    });
    expect(namesOf(result, Kinds.Node)).toEqual({ east: ['a'], west: ['b', 'c'] });
  });

  it('are apart where each lists all nodes and none is in both', async () => {
    const bundle = (name) => ({ 'cluster-resources/nodes.json': json(list(node(name))) });
    expect(namesOf(await read(bundle('a'), bundle('b')), Kinds.Node)).toEqual({ cluster: ['a'], 'cluster-2': ['b'] });
    expect(namesOf(await read(bundle('a'), bundle('a')), Kinds.Node)).toEqual({ cluster: ['a'] });
  });

  it('let the later capture say what is gone, and the earlier prove nothing absent', async () => {
    const earlier = {
      ...capture('30h', pod('shop/old'), pod('db/sql')),
      'namespaces/shop/core/secrets.yaml': yaml(list()),
    };
    const later = { timestamp: stamp(), 'namespaces/shop/core/pods.yaml': yaml(list(pod('shop/new'))) };
    for (const result of [await read(earlier, later), await read(later, earlier)]) {
      expect(namesOf(result, Kinds.Pod)).toEqual({ cluster: ['sql', 'new'] });
      expect(result.presence(Kinds.Secret, 'shop/key')).toBe('unknown');
      expect(result.warnings).toEqual([expect.stringContaining('different times')]);
    }
  });
});

describe('an archive inside a dump', () => {
  const dump = capture('0s', named('east'), pod('shop/web', { metadata: { resourceVersion: '50' } }));
  const broken = [pod('shop/web', crashing(), { metadata: { resourceVersion: '99' } }), pod('shop/gone', crashing())];
  const insights = Object.fromEntries(
    broken.map((one) => [`config/pod/shop/${one.metadata.name}.json`, json(bare(one))]),
  );

  it.each([
    ['insights-data/insights-2026-03-10-114500.tar.gz', insights],
    ['renamed.tgz', { ...insights, 'config/infrastructure.json': json(bare(named('other'))) }],
    ['yesterday.tgz', capture('24h', ...broken)],
    ['no-stamp.tgz', perObject(pod('shop/web', crashing()), broken[1])],
  ])('never overrides it when older: %s', async (path, files) => {
    const result = await read(under('mg', { [path]: await packed(files), ...dump }));
    expect(namesOf(result, Kinds.Pod)).toEqual({ east: ['web'] });
    expect(result.get(Kinds.Pod, 'shop/web').at('metadata.resourceVersion').string()).toBe('50');
  });

  it('adds to it when it is of the same time', async () => {
    const result = await read({ ...dump, 'more.tgz': await packed(capture('2m', pod('db/sql'))) });
    expect(namesOf(result, Kinds.Pod)).toEqual({ east: ['sql', 'web'] });
  });
});

describe('a HyperShift dump', async () => {
  const manager = pod('clusters-demo/kube-apiserver-x', { spec: { containers: [{ name: 'audit-logs' }] } });
  const tree = {
    ...capture('0s', node('management-1'), object(Kinds.HostedCluster, 'clusters/demo'), manager),
    'namespaces/clusters-demo/core/pods/logs/kube-apiserver-x-audit-logs-previous.log': 'a line\n',
    'namespaces/clusters-demo/core/pods/logs/capi-provider-674d456b64-gnr29-manager.log': 'a line\n',
    ...under('hostedcluster-demo', {
      ...capture('0s', named('demo-x7k2p'), node('guest-1')),
      'worker.nodes.log': 'a line\n',
    }),
  };
  const copy = { 'hypershift-dump.tar.gz': await packed(tree) };

  it.each([
    ['before its copy', { ...tree, ...copy }],
    ['after its copy', { ...copy, ...tree }],
    ['as its copy alone', copy],
    ['in a folder that is named like a guest', under('hostedcluster-ticket', tree)],
  ])('is two clusters, with each log once: %s', async (_, files) => {
    const result = await read(files);
    expect(namesOf(result, Kinds.Node)).toEqual({ cluster: ['management-1'], demo: ['guest-1'] });
    expect(result.origins).toMatchObject([
      { pod: 'capi-provider-674d456b64-gnr29', container: 'manager', previous: false },
      { pod: 'kube-apiserver-x', container: 'audit-logs', previous: true },
    ]);
    expect(result.clusters[1].logs.map(({ origin }) => origin.type)).toEqual(['journal']);
  });

  it("joins the guest with the guest's own must-gather", async () => {
    const result = await read(tree, capture('0s', named('demo-x7k2p'), node('guest-2')));
    expect(namesOf(result, Kinds.Node)).toEqual({ cluster: ['management-1'], demo: ['guest-1', 'guest-2'] });
  });
});
