import type { Analyzer } from '../../src/contract/index.ts';
import { podHealth } from './health.ts';

export const podsAnalyzers: readonly Analyzer[] = [podHealth];
