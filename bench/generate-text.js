import { seeded } from './random.js';

/** `kubectl get pods` as it is pasted. One workload in a hundred crashes. */
export function podTable(rows) {
  const { text } = seeded(1);
  const row = (...cells) => cells.map((cell, at) => cell.padEnd([24, 7, 18, 10, 0][at])).join('');
  const lines = ['$ kubectl get pods -n shop', row('NAME', 'READY', 'STATUS', 'RESTARTS', 'AGE')];
  for (let workload = 0; workload < rows / 10; workload++) {
    const owner = `a${workload}-${text(9)}`;
    const state = workload % 100 === 7 ? ['0/1', 'CrashLoopBackOff', '41'] : ['1/1', 'Running', '0'];
    for (let pod = 0; pod < 10; pod++) lines.push(row(`${owner}-${text(5)}`, ...state, `${1 + (workload % 90)}d`));
  }
  return `${lines.join('\n')}\n`;
}

const VERBS = ['get', 'get', 'get', 'get', 'list', 'watch', 'update', 'update', 'patch', 'create', 'delete'];
const RESOURCES = ['leases', 'configmaps', 'secrets', 'pods', 'endpoints', 'serviceaccounts', 'events', 'services'];

/** An API server's audit log at the Metadata level, in pieces of a thousand lines. */
export function* auditLog(bytes) {
  const random = seeded(1);
  const clients = Array.from({ length: 200 }, (_, index) => client(`team-${index % 70}`, `agent-${index}`, random));
  let time = Date.parse('2026-03-10T06:00:00Z');
  for (let written = 0; written < bytes;) {
    const lines = Array.from({ length: 1000 }, () => request(random.pick(clients), (time += 10), random));
    const piece = Buffer.from(`${lines.map((line) => JSON.stringify(line)).join('\n')}\n`);
    written += piece.length;
    yield piece;
  }
}

const client = (namespace, name, { text, uid }) => ({
  namespace,
  name,
  user: {
    username: `system:serviceaccount:${namespace}:${name}`,
    uid: uid(),
    groups: ['system:serviceaccounts', `system:serviceaccounts:${namespace}`, 'system:authenticated'],
    extra: {
      'authentication.kubernetes.io/pod-name': [`${name}-${text(10)}-${text(5)}`],
      'authentication.kubernetes.io/pod-uid': [uid()],
    },
  },
});

function request({ namespace, name, user }, time, { next, pick, uid }) {
  const resource = pick(RESOURCES);
  const stamp = (moment) => new Date(moment).toISOString().replace('Z', `${100 + Math.floor(next() * 900)}Z`);
  return {
    kind: 'Event',
    apiVersion: 'audit.k8s.io/v1',
    level: 'Metadata',
    auditID: uid(),
    stage: 'ResponseComplete',
    requestURI: `/api/v1/namespaces/${namespace}/${resource}/${name}`,
    verb: pick(VERBS),
    user,
    sourceIPs: ['192.0.2.10'],
    userAgent: `${name}/v0.0.0 (linux/amd64) kubernetes/$Format`,
    objectRef: { resource, namespace, name, apiVersion: 'v1' },
    responseStatus: { metadata: {}, code: next() < 0.02 ? 404 : 200 },
    requestReceivedTimestamp: stamp(time),
    stageTimestamp: stamp(time + 1 + next() * 20),
    annotations: {
      'authorization.k8s.io/decision': 'allow',
      'authorization.k8s.io/reason': `RBAC: allowed by RoleBinding "${name}/${namespace}" of Role "${name}" to ServiceAccount "${name}/${namespace}"`,
    },
  };
}
