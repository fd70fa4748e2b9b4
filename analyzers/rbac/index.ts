import type { Analyzer } from '../../src/contract/index.ts';

export const rbacAnalyzers: readonly Analyzer[] = [];
