import { Kinds } from '../../src/kube/kinds.ts';
import { ago, condition, deployment, event, node, object, ownedBy, pod } from './objects.ts';

export const created = (age) => ({ metadata: { creationTimestamp: ago(age) } });

export const on = (nodeName) => ({ spec: { nodeName } });

/** Changes the spec of a pod's container. */
export const container = (spec) => ({
  spec: { containers: [{ name: 'app', image: 'registry.example.com/app:1', ...spec }] },
});

export const unready = (since = '2h') => ({
  status: {
    conditions: [condition('PodScheduled', true), condition('Ready', false, { since })],
    containerStatuses: [{ name: 'app', ready: false, restartCount: 0, state: { running: { startedAt: ago(since) } } }],
  },
});

export const failed = (status = {}, since = '2h') => ({
  status: {
    phase: 'Failed',
    conditions: [condition('Ready', false, { since })],
    containerStatuses: [{ name: 'app', restartCount: 0, state: { terminated: { exitCode: 1, reason: 'Error' } } }],
    ...status,
  },
});

export const evicted = (message, since = '10m') =>
  failed({ reason: 'Evicted', message, containerStatuses: undefined }, since);

export const nodeWith = (name, ...conditions) => node(name, { status: { conditions } });

export const silentNode = (name, since = '40m') =>
  nodeWith(
    name,
    condition('Ready', 'Unknown', {
      since,
      reason: 'NodeStatusUnknown',
      message: 'Kubelet stopped posting node status.',
    }),
  );

/** A Deployment whose ReplicaSet is refused its one pod. */
export function refused(path, message) {
  const short = { spec: { replicas: 1 }, status: { replicas: 0, readyReplicas: 0 } };
  const { deployment: owner, replicaSet } = deployment(path, [], short);
  const controller = { ...replicaSet, spec: { ...replicaSet.spec, replicas: 1 } };
  return [owner, controller, event(controller, 'FailedCreate', `Error creating: ${message}`)];
}

/** A Job and one pod for each set of changes. */
export function job(path, podChanges, ...changes) {
  const owner = object(Kinds.Job, path, { spec: { completions: 1 }, status: {} }, ...changes);
  const pods = podChanges.map((change, index) => pod(`${path}-x2k4${'bcdf'[index]}`, ownedBy(owner), change));
  return { job: owner, pods, all: [owner, ...pods] };
}
