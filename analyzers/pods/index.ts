import type { Analyzer } from '../../src/contract/index.ts';
import { podCrash } from './crash.ts';
import { podHealth } from './health.ts';
import { podReplicas } from './replicas.ts';

export const podsAnalyzers: readonly Analyzer[] = [podHealth, podCrash, podReplicas];
