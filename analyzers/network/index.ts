import type { Analyzer } from '../../src/contract/index.ts';

export const networkAnalyzers: readonly Analyzer[] = [];
