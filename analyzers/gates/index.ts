import type { Analyzer } from '../../src/contract/index.ts';
import { gateBackend } from './backend.ts';
import { gateClosed } from './closed.ts';
import { gateDeadlock } from './deadlock.ts';
import { gateOrphaned } from './orphaned.ts';
import { gateTrust } from './trust.ts';
import { gateUncollected } from './uncollected.ts';

export const gatesAnalyzers: readonly Analyzer[] = [
  gateClosed,
  gateBackend,
  gateOrphaned,
  gateTrust,
  gateDeadlock,
  gateUncollected,
];
