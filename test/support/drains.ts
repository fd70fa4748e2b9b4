import { Kinds } from '../../src/kube/kinds.ts';
import { complete, file, log } from './dump.ts';
import { ago, condition, deployment, node, object, ownedBy, pod } from './objects.ts';

export const MCO = 'openshift-machine-config-operator';
export const on = (nodeName) => ({ spec: { nodeName } });
export const labelled = (labels) => ({ metadata: { labels } });
export const created = (age) => ({ metadata: { creationTimestamp: ago(age) } });

export const cordoned = (since = '2h') => ({
  spec: {
    unschedulable: true,
    taints: [{ key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule', timeAdded: ago(since) }],
  },
});

export const notReady = (since = '2h') => ({
  status: {
    conditions: [
      condition('Ready', 'Unknown', {
        since,
        reason: 'NodeStatusUnknown',
        message: 'Kubelet stopped posting node status.',
      }),
    ],
  },
});

/** A budget over `app: <its name>`, with `[healthy, desired, expected]` pods. */
export function budget(path, spec, [currentHealthy, desiredHealthy, expectedPods], ...changes) {
  const disruptionsAllowed = Math.max(0, currentHealthy - desiredHealthy);
  return object(
    Kinds.PodDisruptionBudget,
    path,
    {
      metadata: { generation: 1 },
      spec: { selector: { matchLabels: { app: path.split('/')[1] } }, ...spec },
      status: { observedGeneration: 1, currentHealthy, desiredHealthy, expectedPods, disruptionsAllowed },
    },
    ...changes,
  );
}

export const selecting = (matchLabels) => ({ selector: { matchLabels } });

/** `billing/ledger`, whose only pod is on worker-1 and may never be evicted. */
export const ledger = deployment('billing/ledger');
export const pinnedLedger = [
  ledger.all,
  budget('billing/ledger', { minAvailable: 1 }, [1, 1, 1]),
  complete(Kinds.PodDisruptionBudget, 'billing'),
];

export const BUDGET_ERROR = "Cannot evict pod as it would violate the pod's disruption budget.";

export const evictionError = ({ metadata: { name, namespace } }, answer = BUDGET_ERROR) =>
  `error when evicting pods/"${name}" -n "${namespace}" (will retry after 5s): ${answer}`;

const mcoAnnotations = (values) => ({
  metadata: {
    annotations: Object.fromEntries(
      Object.entries(values).map(([key, value]) => [`machineconfiguration.openshift.io/${key}`, value]),
    ),
  },
});

const [OLD, NEW] = ['rendered-worker-0a1', 'rendered-worker-0b2'];
export const done = mcoAnnotations({ currentConfig: OLD, desiredConfig: OLD, state: 'Done' });
export const working = mcoAnnotations({ currentConfig: OLD, desiredConfig: NEW, state: 'Working' });
export const degraded = (reason, state = 'Degraded') =>
  mcoAnnotations({ currentConfig: OLD, desiredConfig: NEW, state, reason });

export const undrained = (name = 'worker-1') =>
  node(
    name,
    cordoned(),
    degraded(
      `failed to drain node: ${name} after 1 hour. Please see machine-config-controller logs for more information`,
    ),
  );

const controller = pod(`${MCO}/machine-config-controller-5f6d7c8b9-k2x4z`, on('master-1'));
export const controllerLog = (lines, options?) => [controller, log(controller, lines, options)];

const daemon = pod(
  `${MCO}/machine-config-daemon-x7k2p`,
  ownedBy(object(Kinds.DaemonSet, `${MCO}/machine-config-daemon`)),
);
export const daemonLog = (lines, options?) => [daemon, log(daemon, lines, options)];

/** The worker pool, with these conditions true and the others false. */
export function pool(holding, since = '2h', ...changes) {
  const conditions = ['Updated', 'Updating', 'Degraded', 'NodeDegraded', 'RenderDegraded'].map((type) =>
    condition(type, type in holding, { since, message: holding[type] }),
  );
  const status = { conditions, machineCount: 3, updatedMachineCount: 1, unavailableMachineCount: 1 };
  return object(Kinds.MachineConfigPool, 'worker', { spec: { paused: false }, status }, ...changes);
}

export const degradedPool = pool({ Updating: '', Degraded: '' });

export const operator = (name, message?, since = '2h') =>
  object(Kinds.ClusterOperator, name, {
    status: {
      conditions: [condition('Available', true), condition('Degraded', message !== undefined, { message, since })],
    },
  });

export const clusterVersion = (...conditions) => object(Kinds.ClusterVersion, 'version', { status: { conditions } });

/** A terminal session, as a ticket would quote it. */
export const pasted = (...lines) => file('ticket.txt', `${lines.join('\n')}\n`);
