import type { Analyzer } from '../../src/contract/index.ts';

export const argocdAnalyzers: readonly Analyzer[] = [];
