import type { Analyzer } from '../../src/contract/index.ts';
import { sinceRepaired } from './repaired.ts';

export const historyAnalyzers: readonly Analyzer[] = [sinceRepaired];
