// What events say of an object whose status is not shown.
import { isKind, uniqueBy, type KubeEvent } from '../contract/index.ts';
import { MINUTE } from '../kube/durations.ts';
import { Kinds } from '../kube/kinds.ts';
import { perObject, view } from './view.ts';

/** Controllers, the kubelet and the scheduler repeat themselves at least every five minutes. */
const STILL_GOING = 10 * MINUTE;

/** The steps of a pod's start, in order: the warnings of each, and the events that show it to be done. */
const POD_STEPS: readonly { fails: RegExp; done?: RegExp }[] = [
  { fails: /^FailedScheduling /, done: /^Scheduled / },
  { fails: /^FailedAttachVolume /, done: /^SuccessfulAttachVolume / },
  { fails: /^(FailedMount|FailedMapVolume|FailedCreatePodSandBox|NetworkNotReady) /, done: /^(Pulling|BackOff) / },
  {
    fails:
      /^(Failed (Failed to pull|Back-off pulling|Error: (ErrImage|ImagePull|InvalidImage))|BackOff Back-off pulling|InspectFailed|ErrImageNeverPull)/,
    done: /^Pulled /,
  },
  { fails: /^Failed /, done: /^Started / },
];

/** How the controllers of other kinds say that they have got through. */
const SUCCESS =
  /Succe|^(Ensured|Updated|Created|Issu|IPAllocated|ScalingReplicaSet)|Complete|Synced|Reconciled|(?<!Not)Ready$/;

export const textOf = ({ reason, message }: KubeEvent): string => `${reason} ${message}`;

const stepOf = (event: KubeEvent, side: 'fails' | 'done') =>
  POD_STEPS.findIndex((step) => step[side]?.test(textOf(event)));

export const isPullFailure = (event: KubeEvent): boolean => stepOf(event, 'fails') === 3;

/** Only a pod that has a node hears from anything but the scheduler and what adds nodes. */
const showsNode = (event: KubeEvent) => stepOf(event, 'done') >= 0 || stepOf(event, 'fails') > 0;

function ends(event: KubeEvent, warning: KubeEvent): boolean {
  const isLater = (event.age() ?? 0) <= (warning.age() ?? 0);
  if (!isKind(warning.about, Kinds.Pod)) return isLater && !event.isWarning && SUCCESS.test(event.reason);
  const step = stepOf(warning, 'fails');
  // A pod is scheduled once, and some versions print no age for the scheduler's events.
  if (step === 0) return showsNode(event);
  const isSameContainer = (event.container ?? warning.container) === (warning.container ?? event.container);
  return step > 0 && isLater && isSameContainer && stepOf(event, 'done') >= step;
}

/** All that `ends` asks of an event, but its age. */
const sortOf = (event: KubeEvent) =>
  [event.container, event.isWarning, SUCCESS.test(event.reason), stepOf(event, 'done'), showsNode(event)].join();

const youngest = (events: readonly KubeEvent[]) =>
  events.reduce((least, event) => Math.min(least, event.age() ?? Infinity), Infinity);

const youngestOfAll = view((cluster) => youngest(cluster.events()));

/**
 * The warnings about an object that no later event ends and that are still being repeated, oldest first. Where nothing
 * tells the capture time, the newest event does: of those about the object if a person picked it, or else of all.
 */
export const standingWarnings = perObject((cluster, object): readonly KubeEvent[] => {
  const events = cluster.eventsAbout(object);
  const present = cluster.isDescribed(object)
    ? youngest(events.filter(({ isWarning }) => isWarning))
    : cluster.now?.known
      ? 0
      : youngestOfAll(cluster);
  const latest = uniqueBy(events.toReversed(), sortOf);
  // The kubelet reports a back-off from pulling as Normal.
  return events.filter(
    (warning) =>
      (warning.isWarning || isPullFailure(warning)) &&
      (warning.age() ?? 0) - present <= STILL_GOING &&
      !latest.some((event) => ends(event, warning)),
  );
});
