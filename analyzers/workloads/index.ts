import type { Analyzer } from '../../src/contract/index.ts';
import { autoscalers } from './autoscalers.ts';
import { workloadAvailability } from './availability.ts';
import { jobs } from './jobs.ts';
import { rolloutCautions } from './rollouts.ts';
import { schedules } from './schedules.ts';
import { stoppedWorkload } from './stopped.ts';

export const workloadsAnalyzers: readonly Analyzer[] = [
  workloadAvailability,
  autoscalers,
  jobs,
  rolloutCautions,
  schedules,
  stoppedWorkload,
];
