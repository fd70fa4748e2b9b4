import type { Analyzer } from '../../src/contract/index.ts';
import { apiErrors } from './api-errors.ts';
import { resourceConditions } from './conditions.ts';
import { missingKinds } from './missing-kinds.ts';
import { missingObjects } from './missing.ts';
import { resourceRelatives } from './relatives.ts';
import { repeatingErrors } from './repeating-errors.ts';

export const resourcesAnalyzers: readonly Analyzer[] = [
  resourceConditions,
  apiErrors,
  resourceRelatives,
  missingObjects,
  missingKinds,
  repeatingErrors,
];
