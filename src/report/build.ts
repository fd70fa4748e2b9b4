import manifest from '../../package.json' with { type: 'json' };
import {
  isKind,
  objectKey,
  SCHEMA_VERSION,
  uniqueBy,
  type Cluster,
  type Coverage,
  type Incident,
  type Report,
} from '../contract/index.ts';
import { worstFirst, type Diagnosis } from '../engine/index.ts';
import { Kinds } from '../kube/kinds.ts';
import type { Redactor } from '../redact/index.ts';
import { ancestorsOf, isWorkload } from '../views/owners.ts';
import { summarize } from './overview.ts';
import { sweepReport } from './sweep.ts';
import { timelineOf } from './timeline.ts';
import { verdictOn } from './verdict.ts';

export function buildReport(diagnoses: readonly Diagnosis[], coverage: Coverage, redactor: Redactor): Report {
  const incidents = diagnoses.flatMap(({ cluster, incidents }) =>
    incidents.map((incident) => ({
      ...withOwners(cluster, incident),
      timeline: timelineOf(incident, cluster, redactor),
    })),
  );
  const report: Report = {
    schemaVersion: SCHEMA_VERSION,
    tool: { name: manifest.name, version: manifest.version },
    verdict: verdictOn(incidents, coverage),
    clusters: diagnoses.map(({ cluster }) => summarize(cluster)),
    incidents: incidents.sort(worstFirst),
    ignored: [],
    notes: diagnoses.flatMap(({ notes }) => notes),
    coverage,
    redaction: { masked: {} },
  };
  return sweepReport(report, redactor);
}

/** A pod's fault is its workload's too. The engine cannot add those: it knows no kinds. */
function withOwners(cluster: Cluster, incident: Incident): Incident {
  const pods = incident.affected.filter((object) => isKind(object, Kinds.Pod));
  const owners = pods.flatMap((pod) => ancestorsOf(cluster, pod)).filter(isWorkload);
  return { ...incident, affected: uniqueBy([...incident.affected, ...owners], objectKey) };
}
