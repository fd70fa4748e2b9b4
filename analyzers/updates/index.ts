import type { Analyzer } from '../../src/contract/index.ts';
import { clusterVersionHealth } from './cluster-version.ts';
import { kubeletSkew } from './kubelet-skew.ts';
import { nodeDegraded } from './node-degraded.ts';
import { machineConfigOperator } from './operator.ts';
import { poolHealth } from './pool.ts';
import { releaseRefused } from './release.ts';
import { renderedConfig } from './rendered-config.ts';

export const updatesAnalyzers: readonly Analyzer[] = [
  clusterVersionHealth,
  releaseRefused,
  machineConfigOperator,
  poolHealth,
  nodeDegraded,
  renderedConfig,
  kubeletSkew,
];
