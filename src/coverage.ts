import type { Capture } from './capture.ts';
import type { ClusterModel } from './cluster/index.ts';
import {
  compareText,
  groupBy,
  kindKey,
  qualifiedName,
  uniqueBy,
  type Certainty,
  type Cluster,
  type Coverage,
  type KindCoverage,
} from './contract/index.ts';
import type { Diagnosis } from './engine/index.ts';

export function coverageOf(capture: Capture, diagnoses: readonly Diagnosis[]): Coverage {
  const skipped = uniqueBy(capture.skipped, (entry) => JSON.stringify(entry));
  const cutShort = capture.inputs.filter(({ truncated }) => truncated);
  return {
    inputs: [...capture.inputs],
    skipped: skipped.sort((a, b) => a.input - b.input || compareText(a.file, b.file) || (a.line ?? 0) - (b.line ?? 0)),
    kinds: capture.clusters.flatMap(kindCoverage),
    logs: capture.clusters.map(({ name, logs }) => ({
      cluster: name,
      namespaces: [...new Set(logs.flatMap(({ origin }) => origin.namespace ?? []))].sort(),
      files: new Set(logs.map(({ file }) => file)).size,
    })),
    warnings: [
      ...cutShort.map(({ name }) => `${name} is cut short. Only what comes before the cut was analysed.`),
      ...new Set(capture.warnings),
      ...capture.clusters.flatMap((cluster) => cluster.warnings),
    ],
    failedAnalyzers: diagnoses.flatMap(({ cluster, failures }) =>
      [...failures].map(([id, error]) => ({
        id,
        cluster: cluster.name,
        error: error instanceof Error ? error.message : String(error),
      })),
    ),
  };
}

/** Whether finding nothing wrong may be called healthy: some live state was seen, and nothing known of was lost. */
export function isUnderstood(clusters: readonly Cluster[], { inputs, skipped, failedAnalyzers }: Coverage): boolean {
  const read = inputs.reduce((sum, { filesRead }) => sum + filesRead, 0);
  const damaged = new Set(skipped.filter(({ category }) => category === 'damaged').map(({ file }) => file)).size;
  const isIntact =
    failedAnalyzers.length === 0 && !inputs.some(({ truncated }) => truncated) && damaged <= read * TOLERATED_DAMAGE;
  return isIntact && clusters.some(showsState);
}

/** Real dumps have the odd broken file; in a handful of loose ones, any could be the one that matters. */
const TOLERATED_DAMAGE = 0.05;

const showsState = (cluster: Cluster) =>
  cluster.kinds().some((kind) => cluster.list(kind).some((object) => object.at('status').entries().length > 0));

function kindCoverage(cluster: ClusterModel): KindCoverage[] {
  const listings = groupBy(cluster.listings.all, ({ kind }) => kindKey(kind));
  return uniqueBy([...cluster.kinds(), ...cluster.listings.all.map(({ kind }) => kind)], kindKey)
    .sort((a, b) => compareText(kindKey(a), kindKey(b)))
    .map((kind) => {
      const scope = (certainty: Certainty) => {
        const namespaces = (listings.get(kindKey(kind)) ?? [])
          .filter(({ confidence }) => confidence === certainty)
          .map(({ namespace = '' }) => namespace);
        return namespaces.includes('') ? 'all' : [...new Set(namespaces)].sort();
      };
      return {
        cluster: cluster.name,
        ...(kind.group ? { group: kind.group } : {}),
        kind: kind.kind,
        objects: cluster.list(kind).length,
        complete: scope('proven'),
        likelyComplete: scope('likely'),
        unlisted:
          kind.kind === 'Event'
            ? []
            : cluster
                .list(kind)
                .filter((object) => !cluster.listing(kind, object.namespace))
                .map(qualifiedName),
      };
    });
}
