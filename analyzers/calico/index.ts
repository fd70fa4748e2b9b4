import type { Analyzer } from '../../src/contract/index.ts';

export const calicoAnalyzers: readonly Analyzer[] = [];
