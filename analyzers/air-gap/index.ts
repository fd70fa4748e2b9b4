import type { Analyzer } from '../../src/contract/index.ts';
import { catalog } from './catalog.ts';
import { defaultCatalogs } from './default-catalogs.ts';
import { installation } from './installation.ts';
import { mirrorRoute } from './mirror-route.ts';
import { operatorGroup } from './operator-group.ts';
import { registryAccess } from './registry-access.ts';
import { subscription } from './subscription.ts';

export const airGapAnalyzers: readonly Analyzer[] = [
  mirrorRoute,
  registryAccess,
  defaultCatalogs,
  catalog,
  subscription,
  installation,
  operatorGroup,
];
