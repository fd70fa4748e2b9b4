import type { Analyzer } from '../../src/contract/index.ts';

export const nodesAnalyzers: readonly Analyzer[] = [];
