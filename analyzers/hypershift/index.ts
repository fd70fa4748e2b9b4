import type { Analyzer } from '../../src/contract/index.ts';

export const hypershiftAnalyzers: readonly Analyzer[] = [];
