import { longhornHealth } from '../../../analyzers/storage/longhorn.ts';
import { describeAnalyzer } from '../../support/analyzer-tester.ts';
import { budget, labelled, notReady, pinnedLedger, undrained } from '../../support/drains.ts';
import { ago, condition, deployment, node, object, pod } from '../../support/objects.ts';
import { boundClaim, creating } from '../../support/storage.ts';

const longhorn = (kind, name, ...changes) =>
  object({ group: 'longhorn.io', kind }, `longhorn-system/${name}`, ...changes);
const disk = (robustness, numberOfReplicas = 2, status = {}) =>
  longhorn('Volume', 'pv-1', {
    spec: { numberOfReplicas },
    status: { state: 'attached', robustness, lastDegradedAt: ago('5h'), ...status },
  });
const replica = (nodeID, failedAt = '') =>
  longhorn('Replica', `pv-1-r-${nodeID}`, { spec: { volumeName: 'pv-1', nodeID, healthyAt: ago('24h'), failedAt } });
const manager = [
  pod('longhorn-system/instance-manager-0a1', labelled({ app: 'instance-manager-0a1' })),
  budget('longhorn-system/instance-manager-0a1', { minAvailable: 1 }, [1, 1, 1]),
];

describeAnalyzer(longhornHealth, {
  fires: {
    'a replica on a lost node': {
      given: [
        disk('degraded'),
        replica('worker-1'),
        replica('worker-2', ago('2h')),
        node('worker-1'),
        node('worker-2', notReady()),
      ],
      root: 'Node worker-2',
      affects: ['Volume longhorn-system/pv-1'],
    },
    'no disk for a replica, in the older form of conditions': {
      given: [
        disk('degraded', 3, {
          conditions: { scheduled: condition('scheduled', false, { reason: 'ReplicaSchedulingFailure' }) },
        }),
      ],
      root: 'Volume longhorn-system/pv-1',
      cause: 'storage/longhorn-no-disk',
    },
    'a faulted volume, with the pod that waits': {
      given: [disk('faulted'), replica('worker-1', ago('2h')), deployment('wiki/app', [creating]).all, boundClaim],
      root: 'Volume longhorn-system/pv-1',
      severity: 'critical',
      affects: ['Deployment wiki/app'],
    },
    'the only replica holds a drain': {
      given: [undrained(), manager, disk('healthy', 1), replica('worker-1')],
      root: 'Volume longhorn-system/pv-1',
      cause: 'storage/longhorn-last-replica',
    },
    'a rebuild': { given: [disk('degraded', 2, { lastDegradedAt: ago('4m') })], note: 'storage/longhorn-rebuilding' },
  },
  quiet: {
    'an instance manager that only waits for another pod': {
      given: [undrained(), manager, pinnedLedger],
      incidents: 1,
    },
    'a detached volume': { given: [disk('unknown', 2, { state: 'detached' })] },
  },
});
