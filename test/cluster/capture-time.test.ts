import { expect, it } from 'vitest';
import { Kinds } from '../../src/kube/kinds.ts';
import { clusterOf } from '../support/diagnose.ts';
import { file } from '../support/dump.ts';
import { ago, condition, event, node, object, pod, terminating } from '../support/objects.ts';

const loose = (...items) =>
  clusterOf(file('objects.json', JSON.stringify({ apiVersion: 'v1', items, kind: 'List' }, undefined, 2)));
const at = (age, known) => ({ time: Date.parse(ago(age)), known });
const beating = (age) =>
  node('a', { status: { conditions: [condition('Ready', true, { lastHeartbeatTime: ago(age) })] } });

it('is the start of the latest collection', async () => {
  const stamps = ['50h', '9m', '0s'].map((age) => `${ago(age).replace('T', ' ').replace('Z', '')} +0000 UTC m=+0.1\n`);
  expect((await clusterOf(pod('shop/web'), file('timestamp', stamps.join('')))).now).toEqual(at('9m', true));
});

it('is known from a heartbeat only if nothing is much newer', async () => {
  expect((await loose(beating('2m'))).now).toEqual(at('2m', true));
  expect((await loose(beating('1h'), event(pod('shop/web'), 'Any', 'any', { last: '1m' }))).now).toEqual(
    at('1m', false),
  );
});

it('is at least the time of a deletion, but not the end of a pod’s grace period', async () => {
  const cluster = await loose(object(Kinds.Namespace, 'shop', terminating('1h')), pod('shop/web', terminating('0s')));
  expect(cluster.now).toEqual(at('1h', false));
});

it('dates a log line without a year after the objects, when these are only a lower bound', async () => {
  const created = JSON.stringify(
    object(Kinds.Role, 'shop/web', { metadata: { creationTimestamp: '2025-10-01T00:00:00Z' } }),
  );
  const cluster = await clusterOf(
    file('role.json', created),
    file('web.log', 'I0310 11:00:00.000000       1 main.go:1] hello\n'),
  );
  expect(cluster.logs[0].end.time()).toBe(Date.parse(ago('1h')));
});

it('does not take an old line without a year for one of next year', async () => {
  const cluster = await clusterOf(
    file('pod.json', JSON.stringify(pod('shop/web'))),
    file('web.log', 'E1120 11:00:00.000000       1 main.go:1] hello\n'),
  );
  expect(cluster.logs[0].end.time()).toBe(Date.parse('2025-11-20T11:00:00Z'));
});
