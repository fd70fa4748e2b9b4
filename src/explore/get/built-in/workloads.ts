import type { KubeObject } from '../../../contract/index.ts';
import { formatAge } from '../../../kube/durations.ts';
import { conditionOf } from '../../../views/conditions.ts';
import { isTerminating } from '../../../views/pods.ts';
import { AUTOSCALER } from './autoscaler.ts';
import {
  AGE,
  at,
  count,
  each,
  keyOf,
  NONE,
  ratio,
  selector,
  showAge,
  size,
  type Cell,
  type ColumnsByKind,
} from '../cells.ts';
import { POD } from './pod.ts';

const TEMPLATE = {
  CONTAINERS: each('spec.template.spec.containers', keyOf('name')),
  IMAGES: each('spec.template.spec.containers', keyOf('image')),
};

const SELECTED = { ...TEMPLATE, SELECTOR: selector('spec.selector') };

const REPLICAS = ratio(count('status.readyReplicas'), count('spec.replicas'));

const jobStatus: Cell = (job) =>
  ['Complete', 'Failed', 'Suspended'].find((type) => conditionOf(job, type)?.holds) ??
  (isTerminating(job) ? 'Terminating' : 'Running');

function jobDuration(job: KubeObject): string {
  const started = job.at('status.startTime').age();
  return started === undefined ? '' : formatAge(started - (job.at('status.completionTime').age() ?? 0));
}

export const WORKLOADS: ColumnsByKind = {
  Pod: POD,
  Deployment: {
    columns: {
      READY: REPLICAS,
      'UP-TO-DATE': count('status.updatedReplicas'),
      AVAILABLE: count('status.availableReplicas'),
      AGE,
    },
    wide: SELECTED,
  },
  ReplicaSet: {
    columns: {
      DESIRED: count('spec.replicas'),
      CURRENT: count('status.replicas'),
      READY: count('status.readyReplicas'),
      AGE,
    },
    wide: SELECTED,
  },
  StatefulSet: { columns: { READY: REPLICAS, AGE }, wide: TEMPLATE },
  DaemonSet: {
    columns: {
      DESIRED: count('status.desiredNumberScheduled'),
      CURRENT: count('status.currentNumberScheduled'),
      READY: count('status.numberReady'),
      'UP-TO-DATE': count('status.updatedNumberScheduled'),
      AVAILABLE: count('status.numberAvailable'),
      'NODE SELECTOR': selector('spec.template.spec.nodeSelector'),
      AGE,
    },
    wide: SELECTED,
  },
  Job: {
    columns: {
      STATUS: jobStatus,
      COMPLETIONS: ratio(count('status.succeeded'), at('spec.completions', '1')),
      DURATION: jobDuration,
      AGE,
    },
    wide: SELECTED,
  },
  CronJob: {
    columns: {
      SCHEDULE: at('spec.schedule'),
      TIMEZONE: at('spec.timeZone', NONE),
      SUSPEND: (job) => (job.at('spec.suspend').boolean() ? 'True' : 'False'),
      ACTIVE: size('status.active'),
      'LAST SCHEDULE': (job) =>
        job.at('status.lastScheduleTime').absent ? NONE : showAge(job.at('status.lastScheduleTime')),
      AGE,
    },
  },
  HorizontalPodAutoscaler: AUTOSCALER,
  PodDisruptionBudget: {
    columns: {
      'MIN AVAILABLE': at('spec.minAvailable', 'N/A'),
      'MAX UNAVAILABLE': at('spec.maxUnavailable', 'N/A'),
      'ALLOWED DISRUPTIONS': count('status.disruptionsAllowed'),
      AGE,
    },
  },
};
