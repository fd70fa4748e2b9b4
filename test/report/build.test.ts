import { expect, test } from 'vitest';
import { Kinds } from '../../src/kube/kinds.ts';
import { complete } from '../support/dump.ts';
import { ago, condition, node, object, pod } from '../support/objects.ts';
import { failing, reportOf, typical } from '../support/reports.ts';

const clusterOf = async (...parts) => (await reportOf(parts)).clusters[0];
const states = (components) => components.map(({ object, health, state }) => `${object.name} ${health}: ${state}`);

test('a plain cluster takes its version and platform from its nodes', async () => {
  const cluster = await clusterOf(
    typical(),
    node('worker-3', { status: { conditions: [condition('Ready', 'Unknown')] } }),
  );
  expect(cluster).toMatchObject({ distribution: 'Kubernetes', version: '1.31.2', platform: 'AWS' });
  expect(states(cluster.overview.nodes)).toEqual([
    'worker-1 ok: Ready',
    'worker-2 changing: Ready, cordoned',
    'worker-3 failing: NotReady',
  ]);
});

test('OpenShift is at its last completed version', async () => {
  const history = [
    { state: 'Partial', version: '4.17.1' },
    { state: 'Completed', version: '4.16.9' },
  ];
  const cluster = await clusterOf(
    object(Kinds.ClusterVersion, 'version', { status: { desired: { version: '4.17.1' }, history } }),
    object(Kinds.Infrastructure, 'cluster', { status: { platformStatus: { type: 'BareMetal' } } }),
    object(Kinds.ClusterOperator, 'dns', {
      status: { conditions: [condition('Available', true), condition('Degraded', true)] },
    }),
    object(Kinds.MachineConfigPool, 'worker', {
      status: { machineCount: 5, updatedMachineCount: 4, conditions: [condition('Updating', true)] },
    }),
    object(Kinds.HostedCluster, 'clusters/a'),
  );
  expect(cluster).toMatchObject({ version: '4.16.9', updatingTo: '4.17.1', platform: 'BareMetal' });
  expect(states(cluster.overview.operators)).toEqual(['dns failing: Available, Degraded']);
  expect(cluster.overview.pools).toMatchObject([{ health: 'changing', detail: '4 of 5 nodes updated' }]);
  expect(states(cluster.overview.hostedClusters)).toEqual(['a unknown: not shown']);
});

test('without a ClusterVersion, the operators tell the version', async () => {
  const versions = [
    { name: 'coredns', version: '1.11' },
    { name: 'operator', version: '4.15.3' },
  ];
  const cluster = await clusterOf(object(Kinds.ClusterOperator, 'dns', { status: { versions } }));
  expect(cluster).toMatchObject({ distribution: 'OpenShift', version: '4.15.3' });
});

test('a kind that was listed and is empty counts as collected', async () => {
  const { notCollected } = await clusterOf(pod('shop/a'), complete(Kinds.Service, 'shop'));
  const names = notCollected.map(({ what }) => what);
  expect(names).toEqual(expect.arrayContaining(['Nodes', 'Logs']));
  for (const name of ['Pods', 'Services', 'Cluster operators']) expect(names).not.toContain(name);
});

test('the timeline joins all sources, and a repeated line stands where it began', async () => {
  const { timeline } = (await reportOf(typical())).incidents[0];
  expect(timeline.map(({ type }) => type).slice(-4)).toEqual(['condition', 'event', 'restart', 'log']);
  expect(timeline.at(-1)).toMatchObject({
    text: 'widget error: no space',
    time: ago('22s'),
    until: ago('20s'),
    count: 2,
  });
});

test("a pod's deletion is dated from the request, and old conditions are left out", async () => {
  const conditions = [condition('Ready', false, { since: '5m' }), condition('Sidecar', false, { since: '48h' })];
  const metadata = { deletionTimestamp: ago('9m'), deletionGracePeriodSeconds: 60 };
  const { timeline } = (await reportOf([failing(pod('shop/a', { metadata, status: { conditions } }))])).incidents[0];
  expect(timeline.map(({ type, time }) => [type, time])).toEqual([
    ['deletion', ago('10m')],
    ['condition', ago('5m')],
  ]);
});
