import { Kinds } from '../../src/kube/kinds.ts';
import { condition, deployment, event, merge, node, object, ownedBy, pod } from './objects.ts';
import { container, on } from './pod-states.ts';

export const operator = (version = 'v1.38.6', podChanges = [{}]) =>
  deployment(
    'tigera-operator/tigera-operator',
    podChanges.map((change) => merge(container({ image: `quay.io/tigera/operator:${version}` }), change)),
  );

export const installation = (calicoVersion = 'v3.30.3', ...changes) =>
  object(Kinds.Installation, 'default', { spec: { variant: 'Calico' }, status: { calicoVersion } }, ...changes);

/** Available, unless a reason says why it is Degraded. */
export const tigeraStatus = (name, reason?, message?, since = '2h') =>
  object(Kinds.TigeraStatus, name, {
    status: {
      conditions: [
        condition('Available', !reason, { since }),
        condition('Degraded', Boolean(reason), { reason, message, since }),
      ],
    },
  });

/** The calico-node DaemonSet, with a pod on node `n0`, `n1`… at 10.0.0.10, .11… for each set of changes. */
export function calicoNodes(podChanges, version = 'v3.30.3') {
  const template = container({ image: `quay.io/calico/node:${version}` });
  const daemonSet = object(Kinds.DaemonSet, 'calico-system/calico-node', { spec: { template } });
  const pods = podChanges.map((change, index) =>
    pod(`calico-system/calico-node-x2k4${'bcdf'[index]}`, template, on(`n${index}`), ownedBy(daemonSet), change),
  );
  const numberReady = pods.filter(({ status }) => status.containerStatuses[0].ready).length;
  const status = { desiredNumberScheduled: pods.length, currentNumberScheduled: pods.length, numberReady };
  const nodes = pods.map((_, index) =>
    node(`n${index}`, { status: { addresses: [{ type: 'InternalIP', address: `10.0.0.1${index}` }] } }),
  );
  return { pods, nodes, workload: [{ ...daemonSet, status }, ...pods] };
}

export const probe = (subject, text) =>
  event(subject, 'Unhealthy', `Readiness probe failed: calico/node is not ready: ${text}`);
