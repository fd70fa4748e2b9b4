import { disruptive, irreversible, kubectl, readOnly, type Advice } from '../../src/contract/index.ts';

export const SAVE_CALICO: Advice = readOnly('Save the Installation, the IP pools and the policies.', {
  ...kubectl(
    'get',
    'installations.operator.tigera.io,ippools.crd.projectcalico.org,globalnetworkpolicies.crd.projectcalico.org,networkpolicies.crd.projectcalico.org',
    '-A',
    '-o',
    'yaml',
  ),
  saveAs: 'calico.backup.yaml',
});

export const WATCH_CALICO = readOnly('Check that every component becomes Available.', kubectl('get', 'tigerastatus'));

export const KEEP_INSTALLATION = irreversible(
  "Do not delete the Installation or Calico's CRDs to start afresh. The first is the uninstall procedure, and the second erases pools, allocations and policies.",
);

export const DETECT_ADDRESS: readonly Advice[] = [
  SAVE_CALICO,
  disruptive(
    "Make calico-node use the node's own address: set spec.calicoNetwork.nodeAddressAutodetectionV4 to `kubernetes: NodeInternalIP` in the Installation, or IP_AUTODETECTION_METHOD without an operator. That restarts calico-node on every node.",
  ),
];
