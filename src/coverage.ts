import type { Capture } from './capture.ts';
import type { ClusterModel } from './cluster/index.ts';
import {
  compareText,
  groupBy,
  kindKey,
  qualifiedName,
  uniqueBy,
  type Certainty,
  type Coverage,
  type KindCoverage,
} from './contract/index.ts';
import { doubtsAbout } from './doubts.ts';
import type { Diagnosis } from './engine/index.ts';
import { messageOf } from './input/file.ts';

export function coverageOf(capture: Capture, diagnoses: readonly Diagnosis[]): Coverage {
  const skipped = uniqueBy(capture.skipped, (entry) => JSON.stringify(entry));
  const facts = {
    inputs: [...capture.inputs],
    skipped: skipped.sort((a, b) => a.input - b.input || compareText(a.file, b.file) || (a.line ?? 0) - (b.line ?? 0)),
    kinds: capture.clusters.flatMap(kindCoverage),
    logs: capture.clusters.map(({ name, logs }) => ({
      cluster: name,
      namespaces: [...new Set(logs.flatMap(({ origin }) => origin.namespace ?? []))].sort(),
      files: new Set(logs.map(({ file }) => file)).size,
    })),
    warnings: warningsOn(capture),
    remarks: capture.clusters.flatMap((cluster) => cluster.remarks),
    failedAnalyzers: diagnoses.flatMap(({ cluster, failures }) =>
      [...failures].map(([id, error]) => ({
        id,
        cluster: cluster.name,
        error: messageOf(error),
      })),
    ),
  };
  return { ...facts, doubts: doubtsAbout(diagnoses, facts) };
}

export function warningsOn({ inputs, warnings }: Capture): string[] {
  const cutShort = inputs.filter(({ truncated }) => truncated);
  return [
    ...cutShort.map(({ name }) => `${name} is cut short. Only what comes before the cut was analysed.`),
    ...new Set(warnings),
  ];
}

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
