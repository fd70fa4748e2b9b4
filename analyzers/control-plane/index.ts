import type { Analyzer } from '../../src/contract/index.ts';
import { operatorHealth } from './operator-health.ts';
import { operatorLinks } from './operator-links.ts';

export const controlPlaneAnalyzers: readonly Analyzer[] = [operatorHealth, operatorLinks];
