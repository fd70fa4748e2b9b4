import type { Analyzer } from '../../src/contract/index.ts';

export const deletionAnalyzers: readonly Analyzer[] = [];
