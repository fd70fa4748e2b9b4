import type { Analyzer } from '../../src/contract/index.ts';

export const schedulingAnalyzers: readonly Analyzer[] = [];
