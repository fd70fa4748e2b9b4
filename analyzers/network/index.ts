import type { Analyzer } from '../../src/contract/index.ts';
import { connectivity } from './connectivity.ts';
import { dns } from './dns.ts';
import { entrances } from './entrances.ts';
import { loadBalancer } from './load-balancer.ts';
import { localAgent } from './local-agent.ts';
import { nodeNetwork } from './node-network.ts';
import { policy } from './policy.ts';
import { proxy } from './proxy.ts';
import { routeAdmission } from './route-admission.ts';
import { routeCallers } from './route-callers.ts';
import { router } from './router.ts';
import { sandbox } from './sandbox.ts';
import { serviceEndpoints } from './service-endpoints.ts';
import { serviceMismatch } from './service-mismatch.ts';

export const networkAnalyzers: readonly Analyzer[] = [
  serviceEndpoints,
  serviceMismatch,
  loadBalancer,
  entrances,
  routeAdmission,
  router,
  routeCallers,
  dns,
  localAgent,
  nodeNetwork,
  sandbox,
  connectivity,
  policy,
  proxy,
];
