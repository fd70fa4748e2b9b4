import type { Analyzer } from '../../src/contract/index.ts';
import { calicoPeers } from './bgp.ts';
import { calicoPlugin } from './cni.ts';
import { calicoDefinitions } from './crds.ts';
import { calicoInstallation } from './installation.ts';
import { calicoNode } from './node.ts';
import { calicoNotDeployed } from './not-deployed.ts';
import { componentStatus } from './status.ts';
import { calicoUpgrade } from './upgrade.ts';

export const calicoAnalyzers: readonly Analyzer[] = [
  componentStatus,
  calicoInstallation,
  calicoNotDeployed,
  calicoUpgrade,
  calicoDefinitions,
  calicoNode,
  calicoPeers,
  calicoPlugin,
];
