import type { Analyzer } from '../../src/contract/index.ts';
import { blockedDrain } from './blocked.ts';
import { exhaustedBudget } from './budget.ts';
import { cordon } from './cordon.ts';
import { refusedEviction } from './eviction.ts';
import { machineDrain } from './machine.ts';
import { noRoom } from './no-room.ts';
import { earlierRepairs } from './repairs.ts';
import { unmovablePod } from './unmovable.ts';
import { virtualMachine } from './virtual-machine.ts';

export const drainAnalyzers: readonly Analyzer[] = [
  blockedDrain,
  refusedEviction,
  unmovablePod,
  exhaustedBudget,
  noRoom,
  virtualMachine,
  cordon,
  machineDrain,
  earlierRepairs,
];
