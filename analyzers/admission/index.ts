import type { Analyzer } from '../../src/contract/index.ts';

export const admissionAnalyzers: readonly Analyzer[] = [];
