import { problemKey, type Analyzer, type Cluster, type Finding, type Problem } from '../contract/index.ts';

export type Attributed<Type extends Finding = Finding> = Type & { readonly analyzer: string };

export interface Findings {
  readonly findings: readonly Attributed[];
  /** The first error of each analyzer that threw. */
  readonly failures: ReadonlyMap<string, unknown>;
}

/** Runs every analyzer, then has each problem that they name explained, until no new one comes up. */
export function runAnalyzers(cluster: Cluster, analyzers: readonly Analyzer[]): Findings {
  const findings: Attributed[] = [];
  const failures = new Map<string, unknown>();
  const problems = new Map<string, Problem>();

  function collect({ id }: Analyzer, produce: () => Iterable<Finding> | undefined): void {
    try {
      // All or nothing: a cause must not stand without the caution that was to follow it.
      for (const finding of [...(produce() ?? [])]) {
        findings.push({ ...finding, analyzer: id });
        for (const named of problemsNamedBy(finding))
          if (!problems.has(problemKey(named))) problems.set(problemKey(named), named);
      }
    } catch (error) {
      if (!failures.has(id)) failures.set(id, error);
    }
  }

  for (const analyzer of analyzers) collect(analyzer, () => analyzer.run?.(cluster));
  // A Map's iterator also visits what is added on the way.
  for (const problem of problems.values()) {
    for (const analyzer of analyzers) {
      const { [problem.state]: byState, any } = analyzer.explain ?? {};
      if (byState) collect(analyzer, () => byState(problem, cluster));
      if (any) collect(analyzer, () => any(problem, cluster));
    }
  }
  return { findings, failures };
}

function problemsNamedBy(finding: Finding): Problem[] {
  if (finding.type === 'link') return [finding.problem, finding.cause];
  return finding.type === 'symptom' ? [finding.problem] : [];
}
