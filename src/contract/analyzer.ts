import type { Cluster } from './cluster.ts';
import type { Finding, Problem } from './findings.ts';
import type { Signature } from './logs.ts';
import type { State } from './states.ts';

export type Explainer = (problem: Problem, cluster: Cluster) => Iterable<Finding>;

/** Pure functions of a cluster: no files, no clock, no other analyzer. */
export interface Analyzer {
  /** `domain/name`, as its file and its test are called. */
  readonly id: string;
  /** One sentence for the list of checks. */
  readonly summary: string;
  /** What it reads and when it stays quiet. */
  readonly description: string;
  readonly signatures?: readonly Signature[];
  /** Looks over the whole cluster, once. */
  readonly run?: (cluster: Cluster) => Iterable<Finding>;
  /** Called once for each problem that any analyzer's symptom or link names: by its state, and `any` for all. */
  readonly explain?: Partial<Record<State | 'any', Explainer>>;
}

export const defineAnalyzer = (analyzer: Analyzer): Analyzer => analyzer;
