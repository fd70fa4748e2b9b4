import {
  append,
  isKind,
  problemKey,
  type Analyzer,
  type Cluster,
  type Finding,
  type Problem,
} from '../contract/index.ts';
import { OutOfMemory, watchMemory } from '../memory.ts';

export type Attributed<Type extends Finding = Finding> = Type & { readonly analyzer: string };

export interface Findings {
  readonly findings: readonly Attributed[];
  /** The first error of each analyzer that threw. */
  readonly failures: ReadonlyMap<string, unknown>;
}

/** Collects the analyzers' findings, and asks them to explain each problem that a finding names. */
export class Runner implements Findings {
  readonly findings: Attributed[] = [];
  readonly failures = new Map<string, unknown>();
  private readonly byProblem = new Map<string, Finding[]>();
  private readonly named = new Set<string>();
  private readonly unexplained: Problem[] = [];

  constructor(
    private readonly cluster: Cluster,
    private readonly analyzers: readonly Analyzer[],
  ) {}

  record({ id, rank }: Analyzer, produce: () => Iterable<Finding> | undefined): void {
    try {
      // All or nothing: a cause must not stand without the caution that was to follow it.
      for (const finding of [...(produce() ?? [])]) this.add({ ...(rank && { rank }), ...finding, analyzer: id });
    } catch (error) {
      if (error instanceof OutOfMemory) throw error;
      if (!this.failures.has(id)) this.failures.set(id, error);
    }
  }

  /** Until no new problem comes up: an array's iterator also visits what is added on the way. */
  explainAll(): void {
    for (const problem of this.unexplained) this.explain(problem);
    this.unexplained.length = 0;
  }

  private add(finding: Attributed): void {
    watchMemory();
    this.findings.push(finding);
    if (finding.type !== 'note') append(this.byProblem, problemKey(finding.problem), finding);
    for (const problem of problemsNamedBy(finding)) {
      if (!this.named.has(problemKey(problem))) this.unexplained.push(problem);
      this.named.add(problemKey(problem));
    }
  }

  private explain(problem: Problem): void {
    const { cluster } = this;
    const analyzers = this.analyzers.filter(({ kinds }) => !kinds || isKind(problem.object, ...kinds));
    for (const analyzer of analyzers) {
      const { [problem.state]: byState, any } = analyzer.explain ?? {};
      if (byState) this.record(analyzer, () => byState(problem, cluster));
      if (any) this.record(analyzer, () => any(problem, cluster));
    }
    for (const analyzer of analyzers.filter(({ explainLast }) => explainLast))
      this.record(analyzer, () =>
        analyzer.explainLast?.(problem, cluster, this.byProblem.get(problemKey(problem)) ?? []),
      );
  }
}

function problemsNamedBy(finding: Finding): Problem[] {
  if (finding.type === 'link') return [finding.problem, finding.cause];
  return finding.type === 'symptom' ? [finding.problem] : [];
}
