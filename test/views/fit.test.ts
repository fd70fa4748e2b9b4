import { describe, expect, it } from 'vitest';
import { Kinds } from '../../src/kube/kinds.ts';
import { fitKeyOf, fitsAny } from '../../src/views/fit/index.ts';
import { clusterOf } from '../support/diagnose.ts';
import { complete } from '../support/dump.ts';
import { node, pod } from '../support/objects.ts';
import { container, on } from '../support/pod-states.ts';

const cpu = (amount) => container({ resources: { requests: { cpu: amount } } });
const tainted = (effect) => ({ spec: { taints: [{ key: 'team', value: 'ml', effect }] } });
const tolerating = (toleration) => ({ spec: { tolerations: [toleration] } });
const apart = {
  spec: {
    affinity: {
      podAntiAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: [
          { labelSelector: { matchLabels: { app: 'web' } }, topologyKey: 'kubernetes.io/hostname' },
        ],
      },
    },
  },
};
const neighbour = (...changes) => pod('shop/other', on('spare'), { metadata: { labels: { app: 'web' } } }, ...changes);

async function fits({ podChange = {}, nodeChange = {}, others = [] as unknown[], isListed = true }) {
  const spare = node('spare', { status: { allocatable: { cpu: '2', pods: '110' } } }, nodeChange);
  const cluster = await clusterOf(spare, pod('shop/web', podChange), others, isListed && complete(Kinds.Pod));
  return fitsAny(cluster, cluster.list(Kinds.Pod).at(-1), cluster.list(Kinds.Node));
}

describe('fitsAny', () => {
  it.each([
    ['an empty node', {}, true],
    ['a cordoned node', { nodeChange: { spec: { unschedulable: true } } }, false],
    ['a label that the node lacks', { podChange: { spec: { nodeSelector: { disk: 'ssd' } } } }, false],
    ['a taint', { nodeChange: tainted('NoSchedule') }, false],
    ['a taint that is only a preference', { nodeChange: tainted('PreferNoSchedule') }, true],
    [
      'a toleration of everything',
      { nodeChange: tainted('NoExecute'), podChange: tolerating({ operator: 'Exists' }) },
      true,
    ],
    [
      'a toleration of another value',
      { nodeChange: tainted('NoSchedule'), podChange: tolerating({ key: 'team', value: 'web' }) },
      false,
    ],
    ['a replica that it must avoid', { podChange: apart, others: [neighbour()] }, false],
    ['exactly enough room', { podChange: cpu('1500m'), others: [neighbour(cpu('500m'))] }, true],
    ['too little room', { podChange: cpu('1501m'), others: [neighbour(cpu('500m'))] }, false],
    ['room that pods which were not collected may hold', { podChange: cpu('1'), isListed: false }, undefined],
  ])('judges %s', async (_, given, expected) => {
    expect(await fits(given)).toBe(expected);
  });
});

describe('fitKeyOf', () => {
  const labelled = (app) => ({ metadata: { labels: { app } } });
  const pending = (name, ...changes) => pod(name, ...changes, { spec: { nodeName: null } });

  async function areAlike(first, second, others = []) {
    const cluster = await clusterOf(node('spare'), pending('shop/a', ...first), pending('shop/b', ...second), others);
    const [a, b] = cluster.list(Kinds.Pod).map((one) => fitKeyOf(cluster, one));
    return a === b;
  }

  it('is the same for pods that differ only in what no filter reads', async () => {
    expect(await areAlike([labelled('web'), cpu('1')], [labelled('job'), cpu('1000m')])).toBe(true);
  });

  it.each([
    ['a request', cpu('2')],
    ['a selector', { spec: { nodeSelector: { disk: 'ssd' } } }],
    ['a toleration', tolerating({ operator: 'Exists' })],
    ['a host port', container({ ports: [{ containerPort: 80, hostPort: 80 }] })],
    ['an anti-affinity', apart],
  ])('differs by %s', async (_, change) => {
    expect(await areAlike([], [change])).toBe(false);
  });

  it('differs by a label that another pod keeps away from', async () => {
    expect(await areAlike([labelled('web')], [labelled('job')], [neighbour(apart)])).toBe(false);
  });
});
