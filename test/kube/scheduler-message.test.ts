import { expect, it } from 'vitest';
import { parseSchedulerMessage } from '../../src/kube/scheduler-message.ts';

const read = (message) =>
  parseSchedulerMessage(message).map(({ nodes, obstacle, subject }) => [nodes, obstacle, subject]);

it('reads each clause, and drops what is said about preemption', () => {
  const message =
    '0/6 nodes are available: 1 Too many pods, 2 Insufficient example.com/gpu, 3 node(s) had untolerated taint(s). preemption: 0/6 nodes are available: 6 Insufficient cpu.';
  expect(read(message)).toEqual([
    [1, 'capacity', 'pods'],
    [2, 'capacity', 'example.com/gpu'],
    [3, 'taint', undefined],
  ]);
});

it('keeps the comma of the older wording of a taint inside its clause', () => {
  const message =
    "0/3 nodes are available: 2 node(s) had taint {team: ml}, that the pod didn't tolerate, 1 node(s) were unschedulable.";
  expect(read(message)).toEqual([
    [2, 'taint', 'team'],
    [1, 'cordon', undefined],
  ]);
});

it('reads a reason that is about the pod and counts no nodes', () => {
  expect(read('0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims.')).toEqual([
    [undefined, 'claim', undefined],
  ]);
});
