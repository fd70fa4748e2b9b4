import type { Analyzer } from '../../src/contract/index.ts';

export const controlPlaneAnalyzers: readonly Analyzer[] = [];
