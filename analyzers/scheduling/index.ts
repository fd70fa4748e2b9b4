import type { Analyzer } from '../../src/contract/index.ts';
import { pendingClaims } from './claims.ts';
import { noFit } from './no-fit.ts';
import { nodesOut } from './nodes-out.ts';

export const schedulingAnalyzers: readonly Analyzer[] = [pendingClaims, noFit, nodesOut];
