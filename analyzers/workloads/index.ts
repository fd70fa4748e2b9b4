import type { Analyzer } from '../../src/contract/index.ts';

export const workloadsAnalyzers: readonly Analyzer[] = [];
