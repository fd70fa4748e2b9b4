import { isTerminating } from '../../../views/pods.ts';
import { AGE, at, each, show, size, type Cell, joined, type ColumnsByKind } from '../cells.ts';

const ACCESS_MODES: Record<string, string> = {
  ReadWriteOnce: 'RWO',
  ReadOnlyMany: 'ROX',
  ReadWriteMany: 'RWX',
  ReadWriteOncePod: 'RWOP',
};

const accessModes = (path: string) => each(path, (mode) => ACCESS_MODES[show(mode)] ?? show(mode), '');

const volumePhase: Cell = (object) => (isTerminating(object) ? 'Terminating' : show(object.at('status.phase')));

export const STORAGE: ColumnsByKind = {
  ConfigMap: { columns: { DATA: size('data', 'binaryData'), AGE } },
  Secret: { columns: { TYPE: at('type'), DATA: size('data'), AGE } },
  PersistentVolumeClaim: {
    columns: {
      STATUS: volumePhase,
      VOLUME: at('spec.volumeName'),
      CAPACITY: at('status.capacity.storage'),
      'ACCESS MODES': accessModes('status.accessModes'),
      STORAGECLASS: at('spec.storageClassName'),
      AGE,
    },
    wide: { VOLUMEMODE: at('spec.volumeMode') },
  },
  PersistentVolume: {
    columns: {
      CAPACITY: at('spec.capacity.storage'),
      'ACCESS MODES': accessModes('spec.accessModes'),
      'RECLAIM POLICY': at('spec.persistentVolumeReclaimPolicy'),
      STATUS: volumePhase,
      CLAIM: joined('spec.claimRef.namespace', 'spec.claimRef.name'),
      STORAGECLASS: at('spec.storageClassName'),
      REASON: at('status.reason'),
      AGE,
    },
    wide: { VOLUMEMODE: at('spec.volumeMode') },
  },
  StorageClass: {
    columns: {
      PROVISIONER: at('provisioner'),
      RECLAIMPOLICY: at('reclaimPolicy', 'Delete'),
      VOLUMEBINDINGMODE: at('volumeBindingMode', 'Immediate'),
      ALLOWVOLUMEEXPANSION: at('allowVolumeExpansion', 'false'),
      AGE,
    },
  },
  VolumeAttachment: {
    columns: {
      ATTACHER: at('spec.attacher'),
      PV: at('spec.source.persistentVolumeName'),
      NODE: at('spec.nodeName'),
      ATTACHED: at('status.attached'),
      AGE,
    },
  },
};
