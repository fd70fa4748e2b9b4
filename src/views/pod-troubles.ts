import { counted, problem, type Claim, type KubeObject, type Problem, type State } from '../contract/index.ts';
import { conditionOf } from './conditions.ts';
import { containersOf, isReady, isTerminating, nodeNameOf, type Container } from './pods.ts';
import { hasDied, isBetweenCrashes, restartsOf } from './restarts.ts';
import { once } from './view.ts';

/** One way in which a pod does not work. */
export interface PodTrouble extends Claim {
  readonly problem: Problem;
  readonly container?: Container;
  /** The word under STATUS in `kubectl get pods`, where it names the trouble. */
  readonly reason?: string;
}

const PULL_ERRORS =
  /^(ImagePullBackOff|ErrImage\w+|InvalidImageName|ImageInspectError|RegistryUnavailable|SignatureValidationFailed)$/;
const START_ERRORS = /^(Create|Run|PreCreate|PreStart|PostStart)\w*Error$/;
/** A container that never ran may well be why its neighbour crashes, so only the earliest of these is reported. */
const STAGES: State[] = ['cannot-pull', 'cannot-start', 'crashing'];

/** `container web`, as far as the input names it. */
export function containerLabel(container: Container | undefined): string {
  const noun = container && isInitStep(container) ? 'init container' : 'container';
  return container?.name ? `${noun} ${container.name}` : `its ${noun}`;
}

/** An init container that is meant to finish. A sidecar is listed among them, and is meant to keep running. */
export const isInitStep = ({ isInit, spec }: Container): boolean =>
  isInit && spec.key('restartPolicy').string() !== 'Always';

/** Why a pod does not serve at capture time, however briefly that has been so. Empty for one that works or has finished well. */
export const troublesOf = once(findTroubles);

/** Adds the status that people know these pods by, and search for: "… is down (CrashLoopBackOff)". */
export function withPodStatus(title: string, pods: readonly KubeObject[]): string {
  const reason = pods.flatMap(troublesOf).find((trouble) => trouble.reason)?.reason;
  return reason ? `${title} (${reason})` : title;
}

/** Whether the pod has ended badly and will not run again. */
export const hasFailed = (pod: KubeObject): boolean => troublesOf(pod)[0]?.problem.state === 'terminated';

function findTroubles(pod: KubeObject): PodTrouble[] {
  const phase = pod.at('status.phase');
  if (phase.string() === 'Succeeded' || isTerminating(pod)) return [];
  const containers = containersOf(pod);
  const whole = (state: State, statement: string, ...evidence: Claim['evidence']) => [
    { problem: problem(pod, state), statement, evidence },
  ];

  if (phase.string() === 'Failed') {
    const reason = pod.at('status.reason');
    return whole(
      'terminated',
      reason.string() === 'Evicted' ? 'was evicted' : 'has failed',
      reason.exists ? reason : phase,
    );
  }
  if (awaitsNode(pod, containers))
    return [
      {
        problem: problem(pod, 'unschedulable'),
        reason: 'Pending',
        statement: 'is Pending without a node',
        evidence: [conditionOf(pod, 'PodScheduled') ?? phase],
      },
    ];

  const troubles = containers.flatMap((container) => containerTrouble(pod, container) ?? []);
  const stage = STAGES.find((state) => troubles.some(({ problem }) => problem.state === state));
  if (stage) return troubles.filter(({ problem }) => problem.state === stage);
  if (isReady(pod) !== false) return [];

  const evidence = conditionOf(pod, 'Ready') ?? phase;
  const running = containers.filter(({ status }) => status.at('state.running').exists);
  const unready = running.find(({ status }) => status.key('ready').boolean() === false);
  if (unready) {
    const statement = `${containerLabel(unready)} ${isInitStep(unready) ? 'does not finish' : 'runs but is not ready'}`;
    return [{ problem: problem(pod, 'not-ready', unready.name), container: unready, statement, evidence: [evidence] }];
  }
  // After a reboot a container's state stays Unknown until its pod has a sandbox again.
  const isWaiting = ({ status }: Container) =>
    status.at('state.waiting').exists || status.at('state.terminated.reason').string() === 'Unknown';
  return phase.string() === 'Pending' || containers.some(isWaiting)
    ? whole('cannot-start', 'has a node but has not started', evidence)
    : whole('not-ready', 'is not ready', evidence);
}

function awaitsNode(pod: KubeObject, containers: readonly Container[]): boolean {
  if (nodeNameOf(pod)) return false;
  const scheduled = conditionOf(pod, 'PodScheduled')?.holds;
  if (scheduled !== undefined) return !scheduled;
  return pod.at('status.phase').string() === 'Pending' && containers.every(({ status }) => !status.exists);
}

function containerTrouble(pod: KubeObject, container: Container): PodTrouble | undefined {
  const { name, status } = container;
  const waiting = status.at('state.waiting');
  const reason = waiting.key('reason').string() ?? '';
  const trouble = (state: State, predicate: string, evidence = waiting.exists ? waiting : status.key('state')) => ({
    problem: problem(pod, state, name),
    container,
    reason: state !== 'crashing' || reason === 'CrashLoopBackOff' ? reason : undefined,
    statement: `${containerLabel(container)} ${predicate}`,
    evidence: [evidence],
  });
  if (PULL_ERRORS.test(reason)) return trouble('cannot-pull', 'cannot pull its image');
  if (START_ERRORS.test(reason)) return trouble('cannot-start', 'cannot be started');

  const restarts = restartsOf(container);
  const crashes = restarts === 0 ? 'has died' : `keeps crashing${restarts ? ` (${counted(restarts, 'restart')})` : ''}`;
  if (reason === 'CrashLoopBackOff' || (hasDied(container) && isReady(pod) !== true))
    return trouble('crashing', crashes);
  return isBetweenCrashes(pod, container) ? trouble('crashing', crashes, status.key('restartCount')) : undefined;
}
