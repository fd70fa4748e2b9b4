import { dump } from 'js-yaml';
import { seeded } from './random.js';

const NOW = Date.parse('2026-03-10T12:00:00Z');
const PODS_PER_NODE = 30;
const EVENTS_PER_NODE = 200;
const REPLICAS = 10;
const WORKLOADS_PER_NAMESPACE = 10;
/** Of all pods, those on nodes that have stopped reporting: 2,000 of 15,000. */
const STRANDED_SHARE = 2 / 15;

const ago = (minutes) => new Date(NOW - minutes * 60_000).toISOString().replace('.000', '');
const condition = (type, status, minutes, more) => ({ type, status, lastTransitionTime: ago(minutes), ...more });

function naming() {
  const { text: random, hex, uid } = seeded(1);
  const meta = (name, namespace, more) => ({
    name,
    namespace,
    uid: uid(),
    resourceVersion: random(8, '123456789'),
    creationTimestamp: ago(20_000),
    ...more,
  });
  return { meta, random, hex };
}

/** The files of an `oc adm inspect` capture of a cluster in which a zone has lost power. */
export function* generateCluster(nodeCount) {
  const { meta, random, hex } = naming();
  const lostNodes = Math.round(nodeCount * STRANDED_SHARE);
  const nodes = Array.from({ length: nodeCount }, (_, index) => node(meta(`worker-${index}`), index < lostNodes));

  yield* clusterFiles(nodes);

  let placed = 0;
  for (let index = 0; placed < nodeCount * PODS_PER_NODE; index++) {
    const namespace = `team-${index}`;
    const workloads = Array.from({ length: WORKLOADS_PER_NAMESPACE }, (_, number) => {
      const hosts = Array.from({ length: REPLICAS }, () => nodes[(placed++ * 7) % nodeCount]);
      return workload(`service-${number}`, namespace, hosts, { meta, random, hex });
    });
    const pods = workloads.flatMap((one) => one.pods);
    const events = Array.from({ length: Math.round((pods.length * EVENTS_PER_NODE) / PODS_PER_NODE) }, (_, number) => {
      const pod = pods[number % pods.length];
      return event(meta(`${pod.metadata.name}.${hex(16)}`, namespace), pod, number);
    });
    yield* namespaceFiles(meta(namespace), workloads, events);
  }
}

/** A cluster whose nodes are full, with four Pending pods for each node. No two of their workloads ask for the same. */
export function* generatePendingPods(nodeCount) {
  const names = naming();
  const { meta, hex } = names;
  const nodes = Array.from({ length: nodeCount }, (_, index) => node(meta(`worker-${index}`), false));
  const message = `0/${nodeCount} nodes are available: ${nodeCount} Insufficient cpu.`;
  yield* clusterFiles(nodes);

  for (let index = 0; index * REPLICAS < nodeCount; index++) {
    const namespace = `team-${index}`;
    const running = workload('batch', namespace, nodes.slice(index * REPLICAS, (index + 1) * REPLICAS), names, '15');
    const waiting = [0, 1, 2, 3].map((number) =>
      workload(`web-${number}`, namespace, Array(REPLICAS).fill(undefined), names, `${2000 + 4 * index + number}m`),
    );
    const events = waiting
      .flatMap(({ pods }) => pods)
      .map((pod) => {
        const scheduled = condition('PodScheduled', 'False', 90, { reason: 'Unschedulable', message });
        pod.status = { phase: 'Pending', conditions: [scheduled] };
        const said = event(meta(`${pod.metadata.name}.${hex(16)}`, namespace), pod, 2);
        return { ...said, reason: 'FailedScheduling', message, lastTimestamp: ago(2) };
      });
    yield* namespaceFiles(meta(namespace), [running, ...waiting], events);
  }
}

function* clusterFiles(nodes) {
  yield file('timestamp', '2026-03-10 12:00:00.0 +0000 UTC m=+0.1\n');
  for (const one of nodes) yield file(`cluster-scoped-resources/core/nodes/${one.metadata.name}.yaml`, yaml(one));
}

function* namespaceFiles(metadata, workloads, events) {
  const folder = `namespaces/${metadata.name}`;
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata, status: { phase: 'Active' } };
  yield file(`${folder}/${metadata.name}.yaml`, yaml(namespace));
  const lists = {
    'apps/deployments': workloads.map((one) => one.deployment),
    'apps/replicasets': workloads.map((one) => one.replicaSet),
    'core/pods': workloads.flatMap((one) => one.pods),
    'core/events': events,
  };
  for (const [path, items] of Object.entries(lists))
    yield file(
      `${folder}/${path}.yaml`,
      yaml({ apiVersion: items[0].apiVersion, items, kind: `${items[0].kind}List` }),
    );
}

const file = (path, text) => [`inspect.local/${path}`, [Buffer.from(text)]];
const yaml = (value) =>
  dump(value, { sortKeys: true, noArrayIndent: true, noRefs: true, skipInvalid: true, quotingType: '"' });

function node(metadata, isLost) {
  const lost = {
    reason: 'NodeStatusUnknown',
    message: 'Kubelet stopped posting node status.',
    lastHeartbeatTime: ago(95),
  };
  const resources = { cpu: '16', memory: '64Gi', pods: '110' };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: {
      ...metadata,
      labels: { 'kubernetes.io/hostname': metadata.name, 'topology.kubernetes.io/zone': isLost ? 'c' : 'a' },
    },
    spec: isLost
      ? { taints: [{ key: 'node.kubernetes.io/unreachable', effect: 'NoExecute', timeAdded: ago(90) }] }
      : {},
    status: {
      allocatable: resources,
      capacity: resources,
      conditions: [
        isLost
          ? condition('Ready', 'Unknown', 90, lost)
          : condition('Ready', 'True', 20_000, { lastHeartbeatTime: ago(1) }),
      ],
      nodeInfo: { kubeletVersion: 'v1.31.4' },
    },
  };
}

/** One pod for each host. Without a host, a pod is yet to be scheduled. */
function workload(name, namespace, hosts, { meta, random, hex }, cpu = '100m') {
  const labels = { app: name };
  const image = `registry.example.com/${namespace}/${name}@sha256:${hex(64)}`;
  const container = {
    name: 'app',
    image,
    env: ['LOG_LEVEL', 'REGION', 'UPSTREAM', 'WORKERS'].map((variable) => ({ name: variable, value: random(12) })),
    ports: [{ containerPort: 8080, protocol: 'TCP' }],
    readinessProbe: { httpGet: { path: '/ready', port: 8080, scheme: 'HTTP' }, periodSeconds: 10, failureThreshold: 3 },
    resources: { requests: { cpu, memory: '256Mi' } },
  };
  const isUp = (host) => host?.status.conditions[0].status === 'True';
  const ready = hosts.filter(isUp).length;
  const controller = (kind, metadata, conditions) => ({
    apiVersion: 'apps/v1',
    kind,
    metadata,
    spec: {
      replicas: hosts.length,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [container] } },
    },
    status: {
      replicas: hosts.length,
      updatedReplicas: hosts.length,
      readyReplicas: ready,
      availableReplicas: ready,
      conditions,
    },
  });
  const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }) => ({
    labels,
    ownerReferences: [{ apiVersion, kind, name, uid, controller: true }],
  });
  const deployment = controller('Deployment', meta(name, namespace), [
    condition('Available', ready >= 8 ? 'True' : 'False', 90),
  ]);
  const replicaSet = controller('ReplicaSet', meta(`${name}-${random(10)}`, namespace, ownedBy(deployment)));
  const pods = hosts.map((host) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: meta(`${replicaSet.metadata.name}-${random(5)}`, namespace, {
      ...ownedBy(replicaSet),
      ...(host && !isUp(host) && { deletionTimestamp: ago(84), deletionGracePeriodSeconds: 30 }),
      managedFields: ['kube-controller-manager', 'kubelet'].map((manager) => ({
        manager,
        operation: 'Update',
        time: ago(20_000),
        fieldsV1: { 'f:spec': fieldsOf(container) },
      })),
    }),
    spec: {
      containers: [container],
      nodeName: host?.metadata.name,
      restartPolicy: 'Always',
      serviceAccountName: 'default',
    },
    status: {
      phase: 'Running',
      conditions: ['Initialized', 'Ready', 'ContainersReady', 'PodScheduled'].map((type) =>
        type === 'Ready' && !isUp(host) ? condition(type, 'False', 90) : condition(type, 'True', 20_000),
      ),
      containerStatuses: [
        {
          name: 'app',
          image,
          containerID: `cri-o://${hex(64)}`,
          ready: true,
          restartCount: 0,
          state: { running: { startedAt: ago(20_000) } },
        },
      ],
    },
  }));
  return { deployment, replicaSet, pods };
}

const fieldsOf = (value) =>
  typeof value === 'object'
    ? Object.fromEntries(Object.entries(value).map(([key, child]) => [`f:${key}`, fieldsOf(child)]))
    : {};

const EVENTS = [
  ['Normal', 'Pulled', 'Container image already present on machine'],
  ['Normal', 'Created', 'Created container app'],
  ['Warning', 'Unhealthy', 'Readiness probe failed: HTTP probe failed with statuscode: 503'],
];

function event(metadata, pod, number) {
  const [type, reason, message] = EVENTS[number % EVENTS.length];
  const { name, namespace, uid } = pod.metadata;
  return {
    apiVersion: 'v1',
    kind: 'Event',
    metadata,
    involvedObject: { apiVersion: 'v1', kind: 'Pod', name, namespace, uid, fieldPath: 'spec.containers{app}' },
    source: { component: 'kubelet', host: pod.spec.nodeName },
    ...{
      type,
      reason,
      message,
      count: 1 + (number % 5),
      firstTimestamp: ago(170),
      lastTimestamp: ago(100 + (number % 60)),
    },
  };
}
