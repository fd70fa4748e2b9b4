import type { Analyzer } from '../../src/contract/index.ts';
import { argoDeletion } from './deletion.ts';
import { argoHealth } from './health.ts';
import { argoRisks } from './risks.ts';
import { argoSync } from './sync.ts';

export const argocdAnalyzers: readonly Analyzer[] = [argoSync, argoHealth, argoDeletion, argoRisks];
