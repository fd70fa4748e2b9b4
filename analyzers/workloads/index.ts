import type { Analyzer } from '../../src/contract/index.ts';
import { workloadAvailability } from './availability.ts';

export const workloadsAnalyzers: readonly Analyzer[] = [workloadAvailability];
