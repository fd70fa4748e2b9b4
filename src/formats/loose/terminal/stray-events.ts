import { isKind } from '../../../contract/index.ts';
import { Kinds } from '../../../kube/kinds.ts';
import { readEvents } from '../describe/events.ts';
import { sightingOfEvent } from '../events.ts';
import type { Sighting } from '../sightings.ts';
import { podsMentionedIn } from './namespaces.ts';
import type { Line } from './transcript.ts';

/** Components whose events are about pods. */
const ABOUT_PODS = /^(?:kubelet|[\w-]*scheduler|multus|attachdetach-controller)/;

/**
 * People paste the end of `describe pod` without its command or its head. Such events are about the one pod that
 * they name, or else the one pod that the text has shown as not working.
 */
export function readStrayEvents(lines: readonly Line[], troubled: ReadonlyMap<string, Sighting>): Sighting[] {
  const events = readEvents(lines);
  if (events.length === 0 || !events.every(({ source = '' }) => ABOUT_PODS.test(source))) return [];
  const named = events.flatMap(({ message = '' }) => podsMentionedIn(` ${message}`));
  const shown = troubled.size === 1 ? [...troubled.values()] : [];
  const candidates = named.length > 0 ? named : shown.map(({ name, namespace }) => ({ pod: name, namespace }));
  const [first] = candidates;
  if (!first || candidates.some(({ pod }) => pod !== first.pod)) return [];
  const about = { group: '', kind: Kinds.Pod.kind, name: first.pod };
  return events.map((event) => sightingOfEvent({ ...event, about, namespace: first.namespace }));
}

export function isTroubledPod({ kind, sketch }: Sighting): boolean {
  const status = isKind(kind, Kinds.Pod) ? sketch.child('status') : undefined;
  const phase = status?.child('phase')?.value;
  const isUnready = status?.child('containerStatuses')?.child('0')?.child('ready')?.value === false;
  return phase === 'Pending' || (phase === 'Running' && isUnready);
}
