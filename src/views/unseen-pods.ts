import {
  groupBy,
  isKind,
  objectKey,
  problem,
  STATES,
  type Cluster,
  type KubeEvent,
  type KubeObject,
  type ObjectRef,
  type State,
} from '../contract/index.ts';
import { MINUTE } from '../kube/durations.ts';
import { Kinds } from '../kube/kinds.ts';
import { isRecent } from './logs.ts';
import type { PodTrouble } from './pod-troubles.ts';
import { unseenObject } from './unseen-object.ts';
import { view } from './view.ts';

/** The kubelet and the scheduler repeat themselves at least every five minutes. */
const STILL_GOING = 10 * MINUTE;

const SIGNS: [RegExp, State][] = [
  [/^FailedScheduling /, 'unschedulable'],
  [/^(BackOff Back-off pulling|Failed (Failed to pull|Error: (ErrImage|ImagePull|InvalidImage)))/, 'cannot-pull'],
  [/^BackOff Back-off restarting/, 'crashing'],
  [/^(Failed|FailedMount|FailedAttachVolume|FailedCreatePodSandBox|NetworkNotReady) /, 'cannot-start'],
];

export interface UnseenPod {
  readonly pod: KubeObject;
  readonly trouble: PodTrouble;
}

function fromEvents(events: readonly KubeEvent[]): UnseenPod | undefined {
  const last = events.findLast(({ reason }) => !/^(Pulled|Pulling|NotTriggerScaleUp)$/.test(reason));
  const state = last && SIGNS.find(([sign]) => sign.test(`${last.reason} ${last.message}`))?.[1];
  if (!state || !isRecent(last, STILL_GOING)) return undefined;
  const trouble = { problem: problem(last.about, state), statement: STATES[state], evidence: [last] };
  return { pod: unseenObject(last.about, last), trouble };
}

/** Where no pod at all was collected, those whose latest event says that they are still in trouble. */
export const unseenPods = view((cluster): ReadonlyMap<string, UnseenPod> => {
  const events = cluster.list(Kinds.Pod).length === 0 ? cluster.events() : [];
  const aboutPods = events.filter(
    ({ about }) => isKind(about, Kinds.Pod) && cluster.lookup(about).status === 'unknown',
  );
  return new Map(
    [...groupBy(aboutPods, ({ about }) => objectKey(about))].flatMap(([key, own]) => {
      const unseen = fromEvents(own);
      return unseen ? [[key, unseen]] : [];
    }),
  );
});

/** A pod as it was collected, or a stand-in if only its events or its log were. */
export function podNamed(cluster: Cluster, pod: ObjectRef): KubeObject | undefined {
  if (!isKind(pod, Kinds.Pod)) return undefined;
  const known = cluster.get(pod) ?? unseenPods(cluster).get(objectKey(pod))?.pod;
  const mention = known ? undefined : cluster.logsOf(pod)[0]?.tail.at(-1);
  return known ?? (mention && unseenObject(pod, mention));
}
