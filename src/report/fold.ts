import { groupBy, isDefined, objectKey, type Incident, type ObjectRef } from '../contract/index.ts';

/** Objects of one kind that are wrong because of the same things. */
export interface Group {
  readonly id: number;
  /** The first stands for all. */
  readonly members: [ObjectRef, ...ObjectRef[]];
  readonly statement: string;
  readonly role: 'root' | 'chain' | 'effect';
}

export interface GroupLink {
  readonly from: number;
  readonly to: number;
  readonly isLikely: boolean;
}

export interface FoldedGraph {
  readonly groups: readonly Group[];
  readonly links: readonly GroupLink[];
  /** How many objects there was no room for. */
  readonly omitted: number;
}

const MAX_GROUPS_OFF_CHAIN = 6;

/** The graph with siblings folded. The chain is always whole; what lies furthest from it may be left out. */
export function foldGraph({ chain, roots, links }: Incident): FoldedGraph {
  const causes = groupBy(links, ({ from }) => objectKey(from));
  const effects = groupBy(links, ({ to }) => objectKey(to));
  const groups: Group[] = [];
  const groupOf = new Map<string, Group>();
  const bySignature = new Map<string, Group>();

  function signatureOf(object: ObjectRef): string {
    const targets = (causes.get(objectKey(object)) ?? []).map(({ to }) => groupOf.get(objectKey(to))?.id);
    return `${object.kind} ${[...new Set(targets.filter(isDefined))].sort().join()}`;
  }
  function open(object: ObjectRef, statement: string, role: Group['role']): void {
    const group: Group = { id: groups.length, members: [object], statement, role };
    bySignature.set(signatureOf(object), group);
    groups.push(group);
    groupOf.set(objectKey(object), group);
  }
  function join(object: ObjectRef, group: Group): void {
    group.members.push(object);
    groupOf.set(objectKey(object), group);
  }
  const isNew = (object: ObjectRef) => !groupOf.has(objectKey(object));

  for (const { object, statement } of chain.toReversed())
    if (isNew(object)) open(object, statement, groups.length === 0 ? 'root' : 'chain');
  for (const sibling of roots.filter(isNew)) if (groups[0]) join(sibling, groups[0]);

  // Breadth first, since a Map's iterator also visits what is added on the way.
  for (const key of groupOf.keys()) {
    for (const { from, statement } of effects.get(key) ?? []) {
      if (!isNew(from)) continue;
      const alike = bySignature.get(signatureOf(from));
      if (alike) join(from, alike);
      else if (groups.length < chain.length + MAX_GROUPS_OFF_CHAIN) open(from, statement, 'effect');
    }
  }

  const between = links.flatMap(({ from, to, confidence }) => {
    const [a, b] = [groupOf.get(objectKey(from)), groupOf.get(objectKey(to))];
    return a && b && a !== b ? [{ from: a.id, to: b.id, isLikely: confidence === 'likely' }] : [];
  });
  return {
    groups,
    links: [...groupBy(between, ({ from, to }) => `${from} ${to}`).values()].flatMap((same) =>
      same.slice(0, 1).map((link) => ({ ...link, isLikely: same.some(({ isLikely }) => isLikely) })),
    ),
    omitted: [...causes.keys()].filter((key) => !groupOf.has(key)).length,
  };
}
