import { Kinds } from '../../src/kube/kinds.ts';
import { budget, labelled, on, selecting } from './drains.ts';
import { ago, deployment, merge, object, waiting } from './objects.ts';

export const DRIVER = 'block.csi.vendor.example';

export const storageClass = (name = 'fast', ...changes) =>
  object(Kinds.StorageClass, name, { provisioner: DRIVER, volumeBindingMode: 'Immediate' }, ...changes);

export const pendingClaim = (path = 'wiki/pages', ...changes) =>
  object(
    Kinds.PersistentVolumeClaim,
    path,
    { spec: { storageClassName: 'fast' }, status: { phase: 'Pending' } },
    ...changes,
  );

export const boundClaim = pendingClaim('wiki/pages', { spec: { volumeName: 'pv-1' }, status: { phase: 'Bound' } });

export const volume = (...changes) =>
  object(
    Kinds.PersistentVolume,
    'pv-1',
    { spec: { storageClassName: 'fast', csi: { driver: DRIVER } }, status: { phase: 'Bound' } },
    ...changes,
  );

export const attachment = (nodeName, status, ...changes) =>
  object(
    Kinds.VolumeAttachment,
    `csi-${nodeName}`,
    { spec: { attacher: DRIVER, nodeName, source: { persistentVolumeName: 'pv-1' } }, status },
    ...changes,
  );

export const mounting = { spec: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'pages' } }] } };
export const creating = merge(mounting, waiting('ContainerCreating'));

/** Makes a pod a part of the driver, as its spec shows. */
export const ofDriver = {
  spec: { containers: [{ name: 'app', image: 'registry.example.com/csi:1', args: [`--name=${DRIVER}`] }] },
};

export const ceph = (health, checks = [], ...changes) =>
  object(
    Kinds.CephCluster,
    'rook-ceph/main',
    {
      status: {
        phase: 'Ready',
        ceph: {
          health,
          details: Object.fromEntries(checks.map((name) => [name, { severity: health, message: `${name} is raised` }])),
        },
      },
    },
    ...changes,
  );

export const osd = (id, ...changes) =>
  deployment(`rook-ceph/rook-ceph-osd-${id}`, [merge(on(`worker-${id}`), labelled({ zone: `z${id}` }), ...changes)])
    .all;
export const blocking = budget(
  'rook-ceph/rook-ceph-osd-zone-z1',
  { maxUnavailable: 0, ...selecting({ zone: 'z1' }) },
  [1, 1, 1],
);
const longhorn = (kind, name, ...changes) =>
  object({ group: 'longhorn.io', kind }, `longhorn-system/${name}`, ...changes);
export const disk = (robustness, numberOfReplicas = 2, status = {}) =>
  longhorn('Volume', 'pv-1', {
    spec: { numberOfReplicas },
    status: { state: 'attached', robustness, lastDegradedAt: ago('5h'), ...status },
  });
export const replica = (nodeID, failedAt = '') =>
  longhorn('Replica', `pv-1-r-${nodeID}`, { spec: { volumeName: 'pv-1', nodeID, healthyAt: ago('24h'), failedAt } });
