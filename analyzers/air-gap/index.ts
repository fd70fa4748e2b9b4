import type { Analyzer } from '../../src/contract/index.ts';

export const airGapAnalyzers: readonly Analyzer[] = [];
