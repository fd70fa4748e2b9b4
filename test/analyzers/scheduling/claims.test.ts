import { pendingClaims } from '../../../analyzers/scheduling/claims.ts';
import { Kinds } from '../../../src/kube/kinds.ts';
import { describeAnalyzer } from '../../support/analyzer-tester.ts';
import { complete } from '../../support/dump.ts';
import { node, object, pod, unschedulable } from '../../support/objects.ts';

const pending = (message) =>
  pod('shop/db', unschedulable(`0/1 nodes are available: ${message}.`), {
    spec: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] },
  });
const claim = (phase, spec = {}) => object(Kinds.PersistentVolumeClaim, 'shop/data', { spec, status: { phase } });
const local = object(Kinds.PersistentVolume, 'local-1', {
  spec: {
    nodeAffinity: {
      required: {
        nodeSelectorTerms: [
          { matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'In', values: ['retired'] }] },
        ],
      },
    },
  },
});

describeAnalyzer(pendingClaims, {
  fires: {
    'an unbound claim': {
      given: [pending('pod has unbound immediate PersistentVolumeClaims'), claim('Pending')],
      root: 'PersistentVolumeClaim shop/data',
      affects: ['Pod shop/db'],
    },
    'a claim that is not there': {
      given: [pending('persistentvolumeclaim "data" not found')],
      root: 'PersistentVolumeClaim shop/data',
    },
    'a volume on a node that is gone': {
      given: [
        pending('1 node(s) had volume node affinity conflict'),
        claim('Bound', { volumeName: 'local-1' }),
        local,
        node('worker-1'),
        complete(Kinds.Node),
      ],
      root: 'PersistentVolume local-1',
      confidence: 'proven',
      avoid: 'empty volume',
    },
  },
  quiet: {
    'a claim that only waits for its pod': {
      given: [
        pending('1 Insufficient cpu'),
        claim('Pending', { storageClassName: 'late' }),
        object(Kinds.StorageClass, 'late', { volumeBindingMode: 'WaitForFirstConsumer' }),
      ],
      incidents: 1,
    },
  },
});
