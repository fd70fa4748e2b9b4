import type { Analyzer } from '../../src/contract/index.ts';

export const resourcesAnalyzers: readonly Analyzer[] = [];
