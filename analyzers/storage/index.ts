import type { Analyzer } from '../../src/contract/index.ts';
import { attachmentHealth } from './attachment.ts';
import { cephHealth } from './ceph.ts';
import { claimHealth } from './claim.ts';
import { longhornDrain } from './longhorn-drain.ts';
import { longhornHealth } from './longhorn.ts';
import { mountFailure } from './mount.ts';
import { rookBudget } from './rook-budget.ts';
import { volumeHealth } from './volume.ts';

export const storageAnalyzers: readonly Analyzer[] = [
  claimHealth,
  mountFailure,
  attachmentHealth,
  volumeHealth,
  cephHealth,
  rookBudget,
  longhornHealth,
  longhornDrain,
];
