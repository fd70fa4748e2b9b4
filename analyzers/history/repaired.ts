import {
  defineAnalyzer,
  isDefined,
  isKind,
  note,
  type Aside,
  type Cluster,
  type KubeObject,
} from '../../src/contract/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { deploymentNameOf, generatorNameOf } from '../../src/kube/names.ts';
import { troublesOf } from '../../src/views/pod-troubles.ts';
import { isTerminating } from '../../src/views/pods.ts';
import { RESPECTS } from './faults.ts';

export const sinceRepaired = defineAnalyzer({
  id: 'history/repaired',
  summary: 'Pasted text shows a fault, and further down shows that it is over.',
  description:
    'Compares the earlier and later states of an object within one file, and notes one that has recovered, or that ' +
    'was failing or being deleted and is gone. Quiet when the later output does not show the field, and when a ' +
    'pod was replaced by one that fails too.',

  *run(cluster) {
    for (const kind of cluster.kinds().filter((one) => !isKind(one, Kinds.Event)))
      yield* cluster.list(kind).map(recovery).filter(isDefined);
    if (cluster.gone().length > 0) yield* departures(cluster);
  },
});

function recovery(object: KubeObject): Aside | undefined {
  const { earlier } = object;
  if (earlier.length === 0 || RESPECTS.some(({ read }) => read(object)?.isFaulty)) return undefined;
  for (const { fault, read } of RESPECTS) {
    const now = read(object);
    const then = earlier.map(read).findLast((reading) => reading?.isFaulty);
    if (!now || !then) continue;
    return note(object, {
      id: 'history/repaired',
      title: 'Shown as faulty, and later as repaired',
      category: 'history',
      statement: `${fault}, and has since recovered`,
      evidence: [then.evidence, now.evidence],
    });
  }
  return undefined;
}

/** What a pod and its replacement have in common. A pod that is gone has no owner to ask. */
function familyOf({ namespace = '', name }: KubeObject): string {
  const generator = generatorNameOf(name) ?? name;
  return `${namespace}/${deploymentNameOf(generator) ?? generator}`;
}

function* departures(cluster: Cluster): Generator<Aside> {
  const stillFailing = new Set(
    cluster
      .list(Kinds.Pod)
      .filter((pod) => troublesOf(pod).length > 0)
      .map(familyOf),
  );
  for (const object of cluster.gone()) {
    const found = RESPECTS.map(({ fault, read }) => ({ fault, ...read(object) })).find(({ isFaulty }) => isFaulty);
    const deletion = isTerminating(object) && {
      fault: 'was being deleted',
      evidence: object.at('metadata.deletionTimestamp'),
    };
    const last = deletion || found;
    const presence = cluster.lookup(object);
    if (!last || presence.status !== 'absent' || (isKind(object, Kinds.Pod) && stillFailing.has(familyOf(object))))
      continue;
    yield note(object, {
      id: 'history/gone',
      title: 'Shown as faulty, and later as gone',
      category: 'history',
      statement: `${last.fault}, and is now gone`,
      evidence: [last.evidence, ...presence.evidence],
    });
  }
}
