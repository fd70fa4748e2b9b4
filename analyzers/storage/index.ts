import type { Analyzer } from '../../src/contract/index.ts';

export const storageAnalyzers: readonly Analyzer[] = [];
