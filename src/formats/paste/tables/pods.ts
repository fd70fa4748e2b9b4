import { cached, type Citable } from '../../../contract/index.ts';
import { Requoted, Sketch, type Shown } from '../../../documents/index.ts';
import { countOf, addCondition, momentOf } from '../values.ts';
import { text, type Cells, type Printer } from './columns.ts';
import { FAILING_STATUS } from './layout.ts';

/** Reasons that the kubelet gives a whole pod when it ends it. */
const POD_FAILED =
  /^(?:Failed|Evicted|Preempting|OutOf\S+|NodeAffinity|NodeShutdown|Shutdown|Terminated|UnexpectedAdmissionError|DeadlineExceeded|ContainerStatusUnknown|TopologyAffinityError|SysctlForbidden)$/;
const CONTAINER_ENDED = /^(?:Error|OOMKilled|StartError|ContainerCannotRun|Completed|ExitCode:\d+|Signal:\d+)$/;
const MOST_CONTAINERS = 64;

export const pods: Printer = {
  markers: ['STATUS,RESTARTS'],
  layouts: [
    'NAME,READY,STATUS,RESTARTS,AGE',
    'NAME,READY,STATUS,RESTARTS,AGE,IP,NODE,NOMINATED NODE,READINESS GATES',
    'NAME,READY,STATUS,RESTARTS,AGE,IP,NODE',
  ],
  columns: { IP: text('status.podIP'), NODE: text('spec.nodeName') },
  finish: setStatus,
};

const MOST_SHARED = 4096;
/** The status is most of a pod's memory, and the same in most rows. */
const statuses = new Map<string, Shown>();
const NOWHERE: Citable = {
  cite() {
    throw new Error('A shared status is quoted through the row that shows it.');
  },
};

/** Undoes kubectl's folding of phase, reasons and deletion into the one word under STATUS. */
function setStatus(pod: Sketch, row: Cells): void {
  const status = row.get('STATUS');
  if (status === undefined) return;
  if (statuses.size > MOST_SHARED) statuses.clear();
  const cells = ['READY', 'RESTARTS', 'READINESS GATES'].map((column) => row.get(column));
  const shared = cached(statuses, JSON.stringify([status, row.get('NODE') === '<none>', ...cells]), () => {
    const alike = new Sketch(NOWHERE);
    // A copy, since a slice would keep the whole paste alive.
    drawStatus(alike, structuredClone(status), row);
    return alike.child('status') ?? alike;
  });

  const own = new Requoted(shared, pod.at('metadata'));
  if (pod.child('status')) for (const key of own.keys()) pod.graft(['status', key], own.child(key) ?? own);
  else pod.graft('status', own);

  const phase = shared.child('phase')?.value;
  if (status === 'Terminating') pod.mark('metadata.deletionTimestamp');
  // A finished pod keeps its reason while it is being deleted, and a lost one reads Unknown.
  else if (phase === 'Running' || phase === 'Pending') pod.set('metadata.deletionTimestamp', null);
}

function drawStatus(pod: Sketch, status: string, row: Cells): void {
  const [ready, total] = (row.get('READY') ?? (FAILING_STATUS.test(status) ? '0/1' : '')).split('/').map(countOf);
  pod.set('status.phase', phaseOf(status, Boolean(restartsOf(row).count), Boolean(ready)));
  if (POD_FAILED.test(status) && !/^(?:Failed|ContainerStatusUnknown)$/.test(status)) pod.set('status.reason', status);

  if (status === 'SchedulingGated') addCondition(pod, 'PodScheduled', false).set('reason', status);
  else if (status === 'Pending' && row.get('NODE') === '<none>') addCondition(pod, 'PodScheduled', false);
  else if (status !== 'Pending') addCondition(pod, 'PodScheduled', true);
  if (ready === undefined || total === undefined || ['Pending', 'SchedulingGated'].includes(status)) return;

  const isGated = /^(\d+)\/(?!\1$)/.test(row.get('READINESS GATES') ?? '');
  const isReady = ready === total && !isGated && ['Running', 'Terminating'].includes(status);
  addCondition(pod, 'Ready', isReady);
  if (!POD_FAILED.test(status)) setContainers(pod, status, ready, Math.min(total, MOST_CONTAINERS), row);
}

function phaseOf(status: string, hasRestarted: boolean, isPartlyReady: boolean): string | undefined {
  if (['Terminating', 'Unknown', 'NodeLost'].includes(status)) return undefined;
  if (POD_FAILED.test(status)) return 'Failed';
  if (['Running', 'NotReady', 'CrashLoopBackOff'].includes(status)) return 'Running';
  if (status === 'Succeeded' || (status === 'Completed' && !isPartlyReady)) return 'Succeeded';
  if (CONTAINER_ENDED.test(status)) return hasRestarted || isPartlyReady ? 'Running' : 'Failed';
  if (!status.startsWith('Init:')) return hasRestarted && !isPartlyReady ? 'Running' : 'Pending';
  return CONTAINER_ENDED.test(status.slice('Init:'.length)) && !hasRestarted ? 'Failed' : 'Pending';
}

function restartsOf(row: Cells) {
  const [, count, last] = /^(\d+)(?: \((\S+) ago\))?/.exec(row.get('RESTARTS') ?? '') ?? [];
  return { count: countOf(count), last: momentOf(last) };
}

/** The row names no container. The one that STATUS tells of comes first, and takes all the restarts. */
function setContainers(pod: Sketch, status: string, ready: number, total: number, row: Cells): void {
  // kubectl says NotReady of a pod in which one container has completed while another runs.
  const state = status === 'NotReady' ? 'Completed' : status;
  const initStatus = /^Init:(.+)/.exec(status)?.[1];
  const init = initStatus === undefined ? undefined : pod.append('status.initContainerStatuses').set('ready', false);
  const containers = Array.from({ length: total }, (_, index) => {
    // Old kubelets left a container ready for a moment after it had died.
    const isReady = index >= total - ready && (index > 0 || !status.endsWith('BackOff'));
    const container = pod.append('status.containerStatuses').set('ready', isReady);
    if (init) setState(container, 'PodInitializing');
    else if (isReady || index === 0 || status === 'Running') setState(container, isReady ? 'Running' : state);
    return container;
  });
  if (init && initStatus) setState(init, /^\d+\/\d+$/.test(initStatus) ? 'PodInitializing' : initStatus);
  const { count, last } = restartsOf(row);
  (init ?? containers[0])?.set('restartCount', count).set('lastState.terminated.finishedAt', last);
}

function setState(container: Sketch, reason: string): void {
  if (['Terminating', 'Unknown', 'NodeLost'].includes(reason)) return;
  if (reason === 'Running') container.at('state.running');
  else if (!CONTAINER_ENDED.test(reason)) container.set('state.waiting.reason', reason);
  else {
    const exitCode = reason === 'Completed' ? 0 : countOf(/^ExitCode:(\d+)/.exec(reason)?.[1]);
    container.set('state.terminated.reason', reason).set('state.terminated.exitCode', exitCode);
  }
  container.close('state');
}
