import type { Analyzer, Cluster, Incident, Note, Outcome } from '../contract/index.ts';
import { buildGraph } from './graph.ts';
import { findIncidents } from './incidents.ts';
import { foldNotes } from './notes.ts';
import { outcomeOf } from './outcome.ts';
import { Runner, type Findings } from './runner.ts';
import type { Vertex } from './vertex.ts';

export { ENGINE_CAUSES } from './conclusion.ts';
export { worstFirst } from './incidents.ts';
export { explainedBy } from './paths.ts';
export { severityOrder } from './vertex.ts';
export { toStatement } from './statements.ts';
export { trace, type Trace } from './trace.ts';
export { formatCommand, shellQuote } from './steps.ts';

export interface Diagnosis extends Findings {
  readonly cluster: Cluster;
  readonly analyzers: readonly Analyzer[];
  readonly graph: readonly Vertex[];
  readonly incidents: readonly Incident[];
  readonly rootsOf: ReadonlyMap<Incident, readonly Vertex[]>;
  readonly notes: readonly Note[];
}

export function diagnose(cluster: Cluster, analyzers: readonly Analyzer[]): Diagnosis {
  const runner = new Runner(cluster, analyzers);
  const { findings, failures } = runner;
  for (const analyzer of analyzers) runner.record(analyzer, () => analyzer.run?.(cluster));
  runner.explainAll();

  let graph = buildGraph(findings);
  let outcome: Outcome | undefined;
  for (const analyzer of analyzers.filter(({ review }) => review)) {
    const before = findings.length;
    runner.record(analyzer, () => analyzer.review?.((outcome ??= outcomeOf(graph, findings)), cluster));
    runner.explainAll();
    if (findings.length > before) [graph, outcome] = [buildGraph(findings), undefined];
  }
  const rootsOf = findIncidents(graph, cluster);
  const incidents = [...rootsOf.keys()];
  const noteFindings = findings.filter((finding) => finding.type === 'note');
  return {
    cluster,
    analyzers,
    findings,
    failures,
    graph,
    incidents,
    rootsOf,
    notes: foldNotes(noteFindings, incidents, cluster.name),
  };
}
