import { objectKey, type ClusterSummary, type Component, type ObjectRef, type Report } from '../contract/index.ts';
import { isCovered } from './covered.ts';

export interface Change {
  cluster: string;
  /** Absent for the cluster's own version. */
  object?: ObjectRef;
  before: string;
  after: string;
}

/** Changes of version, nodes, operators and pools. What only one capture collected has not changed. */
export function changesOf(
  old: ClusterSummary,
  now: ClusterSummary | undefined,
  before: Report,
  after: Report,
): Change[] {
  if (!now) return [];
  const version = ({ version, updatingTo }: ClusterSummary) =>
    version && (updatingTo ? `${version}, updating to ${updatingTo}` : version);
  const changes: Partial<Change>[] = [{ before: version(old), after: version(now) }];

  const componentsOf = ({ overview: { nodes, operators, pools, hostedClusters } }: ClusterSummary) =>
    new Map(
      [...nodes, ...operators, ...pools, ...hostedClusters].map((component) => [
        objectKey(component.object),
        component,
      ]),
    );
  const [olds, nows] = [componentsOf(old), componentsOf(now)];
  for (const [key, { object }] of new Map([...olds, ...nows])) {
    const [was, is] = [olds.get(key), nows.get(key)];
    // A version that only one side shows has not changed.
    const showsVersion = Boolean((was?.version ?? !was) && (is?.version ?? !is));
    const describe = (component: Component | undefined, report: Report, cluster: string) =>
      component
        ? [component.state, showsVersion && component.version].filter(Boolean).join(', ')
        : isCovered(object, report, cluster)
          ? 'not there'
          : undefined;
    changes.push({ object, before: describe(was, before, old.name), after: describe(is, after, now.name) });
  }
  return changes.flatMap(({ object, before, after }) =>
    before && after && before !== after ? [{ cluster: now.name, ...(object && { object }), before, after }] : [],
  );
}
