import type { Analyzer } from '../../src/contract/index.ts';

export const gatesAnalyzers: readonly Analyzer[] = [];
