import { parseDuration } from '../../src/kube/durations.ts';
import { Kinds } from '../../src/kube/kinds.ts';

export const NOW = Date.parse('2026-03-10T12:00:00Z');

/** `ago('2h')` is the timestamp two hours before the capture. */
export const ago = (age) => new Date(NOW - parseDuration(age)).toISOString().replace('.000', '');

const isMap = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

/** Maps merge; lists and scalars replace; `undefined` removes. */
export function merge(base, ...changes) {
  return changes.reduce((result, change) => {
    if (!isMap(result) || !isMap(change)) return change;
    const merged = { ...result };
    for (const [key, value] of Object.entries(change)) merged[key] = merge(result[key], value);
    return merged;
  }, base);
}

/** A day-old object. `path` is `namespace/name`, or a name alone. */
export function object(kind, path, ...changes) {
  const [name, namespace] = path.split('/').reverse();
  const metadata = {
    name,
    namespace,
    uid: `uid-${kind.kind}-${name}`,
    resourceVersion: '1',
    creationTimestamp: ago('24h'),
  };
  return merge({ apiVersion: kind.group ? `${kind.group}/v1` : 'v1', kind: kind.kind, metadata }, ...changes);
}

export function condition(type, status, { since = '2h', ...rest }: Record<string, unknown> = {}) {
  const written = typeof status === 'boolean' ? (status ? 'True' : 'False') : status;
  return { type, status: written, lastTransitionTime: ago(since), ...rest };
}

export function ownedBy({ apiVersion, kind, metadata: { name, uid } }) {
  return { metadata: { ownerReferences: [{ apiVersion, kind, name, uid, controller: true }] } };
}

export const terminating = (since, ...finalizers) => ({ metadata: { deletionTimestamp: ago(since), finalizers } });

export const node = (name, ...changes) =>
  object(
    Kinds.Node,
    name,
    {
      metadata: { labels: { 'kubernetes.io/hostname': name } },
      spec: {},
      status: { conditions: [condition('Ready', true)] },
    },
    ...changes,
  );

/** Running and ready on `worker-1`, with one container, `app`. */
export const pod = (path, ...changes) =>
  object(
    Kinds.Pod,
    path,
    {
      spec: {
        nodeName: 'worker-1',
        serviceAccountName: 'default',
        containers: [{ name: 'app', image: 'registry.example.com/app:1' }],
      },
      status: {
        phase: 'Running',
        conditions: [condition('PodScheduled', true), condition('Ready', true)],
        containerStatuses: [
          { name: 'app', ready: true, restartCount: 0, state: { running: { startedAt: ago('24h') } } },
        ],
      },
    },
    ...changes,
  );

/** Changes a pod so that its container waits. */
export const waiting = (reason, message?, status = {}) => ({
  status: {
    phase: reason === 'CrashLoopBackOff' ? 'Running' : 'Pending',
    conditions: [condition('PodScheduled', true), condition('Ready', false)],
    containerStatuses: [
      { name: 'app', ready: false, restartCount: 0, state: { waiting: { reason, message } }, ...status },
    ],
  },
});

export const crashing = (terminated = {}) =>
  waiting('CrashLoopBackOff', 'back-off 5m0s restarting failed container', {
    restartCount: 24,
    lastState: {
      terminated: { exitCode: 1, reason: 'Error', startedAt: ago('3m'), finishedAt: ago('2m'), ...terminated },
    },
  });

export const unschedulable = (message) => ({
  spec: { nodeName: undefined },
  status: {
    phase: 'Pending',
    conditions: [condition('PodScheduled', false, { reason: 'Unschedulable', message })],
    containerStatuses: undefined,
  },
});

const POD_SUFFIXES = 'bcdfghjklmnpqrstvwxz';

/** A Deployment, its ReplicaSet and one pod, labelled `app: <name>`, for each set of changes. */
export function deployment(path, podChanges = [{}], ...changes) {
  const labels = { app: path.split('/')[1] };
  const plain = podChanges.map((change) => pod(path, change));
  const readyReplicas = plain.filter(({ status }) =>
    status.conditions.some((one) => one.type === 'Ready' && one.status === 'True'),
  ).length;
  const replicas = podChanges.length;
  const template = { metadata: { labels }, spec: { ...(plain[0] ?? pod(path)).spec, nodeName: undefined } };
  const shared = {
    spec: { replicas, selector: { matchLabels: labels }, template },
    status: { replicas, readyReplicas, availableReplicas: readyReplicas },
  };
  const status = { updatedReplicas: replicas, conditions: [condition('Available', readyReplicas === replicas)] };
  const owner = object(Kinds.Deployment, path, shared, { status }, ...changes);
  const replicaSet = object(Kinds.ReplicaSet, `${path}-7d9c8b6f5d`, shared, ownedBy(owner));
  const pods = podChanges.map((change, index) =>
    pod(`${path}-7d9c8b6f5d-x2k4${POD_SUFFIXES[index]}`, { metadata: { labels } }, ownedBy(replicaSet), change),
  );
  return { deployment: owner, replicaSet, pods, all: [owner, replicaSet, ...pods] };
}

/** A Warning that was last seen `last` before the capture. */
export function event(
  { apiVersion, kind, metadata: { name, namespace, uid } },
  reason,
  message,
  { last = '1m', ...rest } = {},
) {
  return object(Kinds.Event, `${namespace ?? 'default'}/${name}.${reason.toLowerCase()}.${last}.${message.length}`, {
    involvedObject: { apiVersion, kind, name, namespace, uid },
    type: 'Warning',
    reason,
    message,
    count: 12,
    firstTimestamp: ago('2h'),
    lastTimestamp: ago(last),
    ...rest,
  });
}
