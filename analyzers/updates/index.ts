import type { Analyzer } from '../../src/contract/index.ts';

export const updatesAnalyzers: readonly Analyzer[] = [];
