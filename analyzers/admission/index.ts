import type { Analyzer } from '../../src/contract/index.ts';
import { admissionPolicy } from './policy.ts';
import { quota } from './quota.ts';

export const admissionAnalyzers: readonly Analyzer[] = [admissionPolicy, quota];
