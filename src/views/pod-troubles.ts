import { problem, type Claim, type KubeObject, type Problem } from '../contract/index.ts';
import { conditionOf } from './conditions.ts';
import { containersOf, isReady, isTerminating, nodeNameOf, type Container } from './pods.ts';

/** One way in which a pod does not work. */
export interface PodTrouble extends Claim {
  readonly problem: Problem;
  readonly container?: Container;
}

const PULL_ERRORS =
  /^(ImagePullBackOff|ErrImage\w+|InvalidImageName|ImageInspectError|RegistryUnavailable|SignatureValidationFailed)$/;

/** Why a pod does not serve at capture time, however briefly that has been so. Empty for one that works or has finished well. */
export function troublesOf(pod: KubeObject): PodTrouble[] {
  const phase = pod.at('status.phase');
  if (phase.string() === 'Succeeded' || isTerminating(pod) || isReady(pod) === true) return [];
  if (phase.string() === 'Failed')
    return [{ problem: problem(pod, 'terminated'), statement: 'has failed', evidence: [phase] }];

  const scheduled = conditionOf(pod, 'PodScheduled');
  if (
    scheduled?.holds === false ||
    (phase.string() === 'Pending' && !nodeNameOf(pod) && containersOf(pod).every(({ status }) => !status.exists))
  ) {
    return [
      {
        problem: problem(pod, 'unschedulable'),
        statement: 'is Pending without a node',
        evidence: [scheduled ?? phase],
      },
    ];
  }
  const troubles = containersOf(pod).flatMap((container) => containerTrouble(pod, container) ?? []);
  if (troubles.length > 0 || isReady(pod) === undefined) return troubles;
  const evidence = [conditionOf(pod, 'Ready') ?? phase];
  return phase.string() === 'Pending'
    ? [{ problem: problem(pod, 'cannot-start'), statement: 'has a node but has not started', evidence }]
    : [{ problem: problem(pod, 'not-ready'), statement: 'runs but is not ready', evidence }];
}

function containerTrouble(pod: KubeObject, container: Container): PodTrouble | undefined {
  const { name, status } = container;
  const waiting = status.at('state.waiting.reason');
  const reason = waiting.string() ?? '';
  const who = name ? `container ${name}` : 'a container';
  const trouble = (state: Problem['state'], statement: string) => ({
    problem: problem(pod, state, name),
    container,
    statement,
    evidence: [waiting.exists ? status.at('state.waiting') : status.at('state')],
  });
  if (PULL_ERRORS.test(reason)) return trouble('cannot-pull', `${who} cannot pull its image`);
  if (/^(Create|Run|PostStart)\w*Error$/.test(reason)) return trouble('cannot-start', `${who} cannot be started`);
  const exitCode = status.at('state.terminated.exitCode').number();
  return reason === 'CrashLoopBackOff' || exitCode ? trouble('crashing', `${who} keeps crashing`) : undefined;
}
