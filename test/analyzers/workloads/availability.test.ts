import { workloadAvailability } from '../../../analyzers/workloads/availability.ts';
import { Kinds } from '../../../src/kube/kinds.ts';
import { describeAnalyzer } from '../../support/analyzer-tester.ts';
import {
  ago,
  condition,
  crashing,
  deployment,
  merge,
  object,
  ownedBy,
  pod,
  terminating,
  waiting,
} from '../../support/objects.ts';
import { created, unready } from '../../support/pod-states.ts';

const short = (...changes) => deployment('shop/web', [{}, {}], { status: { readyReplicas: 1 } }, ...changes).deployment;
const deadline = condition('Progressing', false, {
  reason: 'ProgressDeadlineExceeded',
  message: 'ReplicaSet has timed out progressing.',
});
const database = object(Kinds.StatefulSet, 'shop/db', {
  spec: { replicas: 1 },
  status: { replicas: 1, updatedReplicas: 1 },
});
const POD = 'Pod shop/web-7d9c8b6f5d-x2k4b';

describeAnalyzer(workloadAvailability, {
  fires: {
    'all replicas down': {
      given: deployment('shop/web', [crashing(), crashing()]).all,
      root: POD,
      severity: 'major',
      chain: ['Deployment', 'Pod'],
      says: 'is down',
    },
    'one of two down': { given: deployment('shop/web', [crashing(), {}]).all, root: POD, severity: 'minor' },
    'cluster DNS down': {
      given: deployment('kube-system/coredns', [crashing()]).all,
      root: 'Pod kube-system/coredns-7d9c8b6f5d-x2k4b',
      severity: 'critical',
    },
    'a stalled rollout behind old pods that serve': {
      given: deployment('shop/web', [unready(), {}], { spec: { replicas: 1 }, status: { conditions: [deadline] } }).all,
      root: POD,
      says: 'Rollout of shop/web is stuck',
    },
    'a young replacement beside a crash loop': {
      given: deployment('shop/web', [crashing(), merge(waiting('ContainerCreating'), created('20s'))]).all,
      root: POD,
    },
    'pods that were not collected': {
      given: [short()],
      root: 'Deployment shop/web',
      confidence: 'unresolved',
      collect: 'namespaces=shop',
    },
    'a StatefulSet whose pod will not go': {
      given: [database, pod('shop/db-0', ownedBy(database), unready(), terminating('3h', 'example.com/backup'))],
      root: 'Pod shop/db-0',
      affects: ['StatefulSet shop/db'],
    },
    'a rollout within its deadline': {
      given: [short({ status: { conditions: [condition('Progressing', true, { lastUpdateTime: ago('1m') })] } })],
      note: 'workloads/rolling-out',
    },
  },
  quiet: {
    'scaled to zero': { given: deployment('shop/web', []).all },
    'a status that lags behind its pods': {
      given: deployment('shop/web', [{}, {}], { status: { readyReplicas: 1 } }).all,
    },
    'a deadline that was missed long ago': {
      given: deployment('shop/web', [{}], { status: { conditions: [deadline] } }).all,
    },
  },
});
