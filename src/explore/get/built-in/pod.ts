import type { Field, KubeObject } from '../../../contract/index.ts';
import { conditionOf } from '../../../views/conditions.ts';
import { containersOf, isFinished, isTerminating, type Container } from '../../../views/pods.ts';
import { AGE, at, NONE, show, showAge, UNKNOWN, type Columns } from '../cells.ts';

const isSidecar = ({ isInit, spec }: Container) => isInit && spec.key('restartPolicy').string() === 'Always';
const serving = (pod: KubeObject) => containersOf(pod).filter((container) => !container.isInit || isSidecar(container));

function whyStopped(status: Field): string | undefined {
  const terminated = status.at('state.terminated');
  if (!terminated.exists) return status.at('state.waiting.reason').string();
  const signal = terminated.key('signal').number();
  return (
    terminated.key('reason').string() ?? (signal ? `Signal:${signal}` : `ExitCode:${show(terminated.key('exitCode'))}`)
  );
}

/** The first init container that has not done its part. */
function initProgress(pod: KubeObject): string | undefined {
  if (conditionOf(pod, 'Initialized')?.holds) return undefined;
  const inits = containersOf(pod).filter(({ isInit, status }) => isInit && status.exists);
  const isDone = (init: Container) =>
    init.status.at('state.terminated.exitCode').number() === 0 ||
    (isSidecar(init) && init.status.key('started').boolean());
  const index = inits.findIndex((init) => !isDone(init));
  const pending = inits[index];
  if (!pending) return undefined;
  const reason = whyStopped(pending.status);
  return `Init:${reason && reason !== 'PodInitializing' ? reason : `${index}/${inits.length}`}`;
}

function STATUS(pod: KubeObject): string {
  if (isTerminating(pod) && !isFinished(pod))
    return pod.at('status.reason').string() === 'NodeLost' ? 'Unknown' : 'Terminating';
  if (conditionOf(pod, 'PodScheduled')?.reason === 'SchedulingGated') return 'SchedulingGated';
  const containers = containersOf(pod).filter(({ isInit }) => !isInit);
  const reason = initProgress(pod) ?? containers.map(({ status }) => whyStopped(status)).find(Boolean);
  const stillRuns = containers.some(({ status }) => status.at('state.running').exists && status.key('ready').boolean());
  if (reason === 'Completed' && stillRuns) return conditionOf(pod, 'Ready')?.holds ? 'Running' : 'NotReady';
  return reason ?? pod.at('status.reason').string() ?? show(pod.at('status.phase'));
}

function READY(pod: KubeObject): string {
  const containers = serving(pod);
  return containers.length === 0
    ? UNKNOWN
    : `${containers.filter(({ status }) => status.key('ready').boolean()).length}/${containers.length}`;
}

function RESTARTS(pod: KubeObject): string {
  const statuses = (initProgress(pod) ? containersOf(pod) : serving(pod)).map(({ status }) => status);
  const restarts = statuses.reduce((sum, status) => sum + (status.key('restartCount').number() ?? 0), 0);
  const [last] = statuses
    .map((status) => status.at('lastState.terminated.finishedAt'))
    .filter((finished) => finished.age() !== undefined)
    .sort((a, b) => (a.age() ?? 0) - (b.age() ?? 0));
  return restarts > 0 && last ? `${restarts} (${showAge(last)} ago)` : String(restarts);
}

function readinessGates(pod: KubeObject): string {
  const gates = pod.at('spec.readinessGates').items();
  const met = gates.filter((gate) => conditionOf(pod, show(gate.key('conditionType')))?.holds);
  return gates.length > 0 ? `${met.length}/${gates.length}` : NONE;
}

export const POD: Columns = {
  columns: { READY, STATUS, RESTARTS, AGE },
  wide: {
    IP: at('status.podIP', NONE),
    NODE: at('spec.nodeName', NONE),
    'NOMINATED NODE': at('status.nominatedNodeName', NONE),
    'READINESS GATES': readinessGates,
  },
};
