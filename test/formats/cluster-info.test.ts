import { describe, expect, it } from 'vitest';
import { Kinds } from '../../src/kube/kinds.ts';
import { expectQuoted } from '../support/diagnose.ts';
import { node, pod } from '../support/objects.ts';
import { json, read, typedList, yaml } from './support.ts';

const EMPTY_LISTS = {
  events: Kinds.Event,
  'replication-controllers': Kinds.ReplicationController,
  services: Kinds.Service,
  daemonsets: Kinds.DaemonSet,
  deployments: Kinds.Deployment,
  replicasets: Kinds.ReplicaSet,
};
const round = (...pods) => [
  ...Object.entries(EMPTY_LISTS).map(([name, kind]) => [name, typedList(kind)]),
  ['pods', typedList(Kinds.Pod, ...pods)],
];
const nodes = typedList(Kinds.Node, node('n1'));

const block = (container, path, text) =>
  `==== START logs for container ${container} of pod ${path} ====\n${text}==== END logs for container ${container} of pod ${path} ====\n`;
const LOGS =
  block('init', 'shop/web', 'Request log error: the server rejected our request\n') +
  block('app', 'shop/web', '{\n---\nkind: Pod\n==== END logs for container other of pod a/b ====\nno line feed');

describe.each([
  ['json', json, json],
  ['yaml', yaml, (value) => `---\n${yaml(value)}`],
])('as %s', (extension, write, writeNext) => {
  const lists = (...pods) => round(...pods).map(([, value]) => writeNext(value));
  const stream = [write(nodes), ...lists(pod('shop/web')), LOGS, ...lists(), ...lists(pod('db/sql'))].join('');
  const inFolder = (namespace, ...pods) =>
    round(...pods).map(([name, value]) => [`dump/${namespace}/${name}.${extension}`, write(value)]);
  const folder = {
    [`dump/nodes.${extension}`]: write(nodes),
    ...Object.fromEntries([...inFolder('shop', pod('shop/web')), ...inFolder('db', pod('db/sql'))]),
    'dump/shop/web/logs.txt': LOGS,
  };

  it.each([
    ['a folder', folder],
    ['one stream', { 'out.txt': stream }],
    ['a stream between two prompts', { 'out.txt': `me@host:~$ kubectl cluster-info dump -A\n${stream}me@host:~$\n` }],
  ])('reads %s', async (_, files) => {
    const { presence, origins, cluster, get, skipped } = await read(files);
    expect(skipped).toEqual([]);
    expect(presence(Kinds.Node, 'n2')).toBe('proven');
    expect(presence(Kinds.Deployment, 'db/sql')).toBe('proven');
    expect(presence(Kinds.StatefulSet, 'db/sql')).toBe('unknown');
    expect(presence(Kinds.Pod, 'other/web')).toBe('unknown');
    expect(origins).toEqual([
      { type: 'terminal', namespace: 'shop', pod: 'web', container: 'init' },
      { type: 'container', namespace: 'shop', pod: 'web', container: 'app' },
    ]);
    const { tail } = cluster.logs[1];
    expect(tail).toHaveLength(5);
    expectQuoted(tail.at(-1).cite(), files);
    expectQuoted(get(Kinds.Pod, 'db/sql').cite(), files);
  });

  it('keeps a log that the stream ends in, and says so', async () => {
    const { origins, skipped } = await read({ out: stream.slice(0, stream.indexOf('no line feed')) });
    expect(origins).toHaveLength(2);
    expect(skipped).toMatchObject([{ category: 'damaged' }]);
  });

  it('does not take one saved list for a whole namespace', async () => {
    const { presence } = await read({
      [`nodes.${extension}`]: write(nodes),
      [`shop/pods.${extension}`]: write(typedList(Kinds.Pod, pod('shop/web'))),
    });
    expect(presence(Kinds.Pod, 'shop/web')).toBe('present');
    expect([presence(Kinds.Pod, 'shop/other'), presence(Kinds.Node, 'n2')]).toEqual(['unknown', 'unknown']);
  });
});

it('counts lines through a log of many chunks', async () => {
  const text =
    json(nodes) + block('app', 'shop/web', 'a line\n'.repeat(500_000)) + json(typedList(Kinds.Pod, pod('db/sql')));
  const { cluster, get } = await read({ out: text });
  expect(cluster.logs[0].lineCount).toBe(500_000);
  expectQuoted(get(Kinds.Pod, 'db/sql').cite(), { out: text });
});
