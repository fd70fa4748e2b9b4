import type { Analyzer } from '../../src/contract/index.ts';
import { hypershiftDefinitions } from './crds.ts';
import { cloudCredentials } from './credentials.ts';
import { hostedHealth } from './health.ts';
import { infraClusterGone } from './infra-cluster.ts';
import { cloudLeaks } from './leaks.ts';
import { machineStages } from './machine-stages.ts';
import { owningCluster } from './owning-cluster.ts';
import { hostedTeardown } from './teardown.ts';
import { unseenStages } from './unseen.ts';

export const hypershiftAnalyzers: readonly Analyzer[] = [
  infraClusterGone,
  machineStages,
  owningCluster,
  cloudCredentials,
  hostedTeardown,
  unseenStages,
  cloudLeaks,
  hypershiftDefinitions,
  hostedHealth,
];
