import type { Analyzer } from '../../src/contract/index.ts';

export const drainAnalyzers: readonly Analyzer[] = [];
