/** How to recognise the workload that removes a finalizer. */
export interface Remover {
  /** For sentences. */
  readonly title: string;
  readonly name: RegExp;
  readonly namespace?: RegExp;
  /** It may run where no dump can see it, as on a managed control plane, so it is never reported gone. */
  readonly mayBeHidden?: true;
  /** A list of Deployments does not show that it is gone. */
  readonly isStatefulSet?: true;
  /** Its Deployment in a hosted control plane's namespace, where every cluster has a copy of its own. */
  readonly hosted?: string;
}

export interface KnownFinalizer {
  readonly pattern: RegExp;
  /** Only on this kind: one string can belong to two controllers. */
  readonly kind?: string;
  readonly remover: Remover;
  /** What removing it by hand leaves behind. Without this it must never be removed, and no fix offers to. */
  readonly leaves?: string;
}

const CONTROLLER_MANAGER: Remover = {
  title: 'kube-controller-manager',
  name: /^kube-controller-manager(?!-guard|-operator)/,
  namespace: /^(kube-system|openshift-kube-controller-manager)$/,
  mayBeHidden: true,
};
const hidden = (title: string, name = /^$/): Remover => ({ title, name, mayBeHidden: true });
const hosted = (deployment: string, name = /^$/): Remover => ({ title: deployment, name, hosted: deployment });

export const HYPERSHIFT_OPERATOR: Remover = {
  title: 'the HyperShift operator',
  name: /^operator$/,
  namespace: /hypershift/,
};
export const TIGERA_OPERATOR: Remover = { title: 'the Tigera operator', name: /tigera-operator$/ };
export const ARGO_CONTROLLER: Remover = {
  title: "Argo CD's application controller",
  name: /application-controller$/,
  isStatefulSet: true,
};
const SNAPSHOT_CONTROLLER = hidden('the snapshot controller', /snapshot-controller$/);
const CONTROL_PLANE_OPERATOR = hosted('control-plane-operator');
const PROVIDER: Remover = { ...hosted('capi-provider'), title: 'the infrastructure provider' };

/** The short names under which infrastructure providers deploy their managers, by the start of their kinds. */
const PROVIDERS = {
  aws: 'capa',
  azure: 'capz',
  gcp: 'capg',
  vsphere: 'capv',
  openstack: 'capo',
  metal3: 'capm3',
  kubevirt: 'capk',
  docker: 'capd',
};

const CLOUD_RESOURCES = 'its instances, disks and other resources at the provider, which keep running and being billed';
const PRIVATE_LINK = 'its private endpoints, endpoint services and DNS records in the cloud account';

/** The first row that fits counts. A finalizer that is not listed is traced to its controller by general means. */
const KNOWN_FINALIZERS: readonly KnownFinalizer[] = [
  { pattern: /^(kubernetes|foregroundDeletion|orphan)$/, remover: CONTROLLER_MANAGER },
  { pattern: /^kubernetes\.io\/(pvc|pv|vac)-protection$/, remover: CONTROLLER_MANAGER },
  { pattern: /^kubernetes\.io\/pv-controller$/, remover: CONTROLLER_MANAGER, leaves: 'the backing disk' },
  { pattern: /^batch\.kubernetes\.io\/job-tracking$/, remover: CONTROLLER_MANAGER, leaves: 'a wrong count in its Job' },
  { pattern: /^resource\.kubernetes\.io\/delete-protection$/, remover: CONTROLLER_MANAGER },
  { pattern: /^customresourcecleanup\.apiextensions\.k8s\.io$/, remover: hidden('the API server') },
  {
    pattern: /^service\.kubernetes\.io\/load-balancer-cleanup$|^(gke\.networking|networking\.gke)\.io\//,
    remover: hidden('the cloud controller', /cloud-controller-manager$/),
    leaves: 'the load balancer and its addresses and firewall rules, which keep being billed',
  },
  {
    pattern: /^(service|ingress|elbv2)\.k8s\.aws\/resources$|^group\.ingress\.k8s\.aws\//,
    remover: { title: 'the AWS load balancer controller', name: /aws-load-balancer-controller/ },
    leaves: 'the load balancer, its target groups and its security groups, which keep being billed',
  },
  {
    pattern: /^external-provisioner\.volume\.kubernetes\.io\/finalizer$/,
    remover: hidden('the CSI provisioner'),
    leaves: 'the backing disk with its data',
  },
  { pattern: /^external-attacher\//, remover: hidden('the CSI attacher'), leaves: 'the disk attached to its node' },
  {
    pattern: /^snapshot\.storage\.kubernetes\.io\/\w+-as-source-protection$/,
    remover: SNAPSHOT_CONTROLLER,
    leaves: 'any snapshot or restore that is still reading from it unfinished',
  },
  {
    pattern: /^snapshot\.storage\.kubernetes\.io\//,
    remover: SNAPSHOT_CONTROLLER,
    leaves: 'the snapshot in the storage system, perhaps unfinished',
  },

  { pattern: /\bceph\.rook\.io\b/, remover: { title: 'the Rook operator', name: /^rook-ceph-operator$/ } },
  {
    pattern: /^(kubevirt\.io\/)?(foregroundDeleteVirtualMachine|virtualMachineControllerFinalize)$/,
    remover: { title: 'virt-controller', name: /^virt-controller$/ },
    leaves: 'a guest that may still run and write to its disks',
  },
  {
    pattern: /^(finalizer\.kiali|kiali\.io\/finalizer)$/,
    remover: { title: 'the Kiali operator', name: /kiali-operator/ },
    leaves: 'the Deployment, Service, ConfigMap and cluster roles that the operator made for it',
  },
  {
    pattern: /^machine\.machine\.openshift\.io$/,
    remover: { title: 'the Machine API controller', name: /^machine-api-controllers$/ },
    leaves: CLOUD_RESOURCES,
  },
  {
    pattern: /^(resources|(pre|post)-delete)-finalizer\.argocd\.argoproj\.io|^argocd\.argoproj\.io\/hook-finalizer$/,
    remover: ARGO_CONTROLLER,
    leaves: 'everything that it still manages, with nothing to update or prune it',
  },
  // Without its finalizers, garbage collection takes the whole data plane at once.
  { pattern: /^(operator\.)?tigera\.io\//, remover: TIGERA_OPERATOR },

  {
    pattern: /^hypershift\.openshift\.io\/finalizer$/,
    kind: 'HostedControlPlane',
    remover: CONTROL_PLANE_OPERATOR,
    leaves: "the guest's load balancers, volumes and default security group in the cloud account",
  },
  {
    pattern:
      /^hypershift\.openshift\.io\/(control-plane-operator-finalizer|azure-private-link-service|azure-pls-endpoint-cleanup|gcp-psc-customer)$/,
    remover: CONTROL_PLANE_OPERATOR,
    leaves: PRIVATE_LINK,
  },
  {
    pattern:
      /^hypershift\.openshift\.io\/(hypershift-operator-finalizer|azure-pls-cleanup|gcp-private-service-connect)$/,
    remover: HYPERSHIFT_OPERATOR,
    leaves: PRIVATE_LINK,
  },
  {
    pattern: /^hypershift\.openshift\.io\/(karpenter|ec2-nodeclass|karpenter-kubelet-config)-finalizer$/,
    remover: hosted('karpenter-operator'),
    leaves: 'the instances that Karpenter started',
  },
  {
    pattern: /^hypershift\.io\/(aws|gcp)-oidc-discovery$/,
    remover: HYPERSHIFT_OPERATOR,
    leaves: "the cluster's OIDC documents in their bucket",
  },
  { pattern: /^hypershift\.openshift\.io\//, remover: HYPERSHIFT_OPERATOR },
  {
    pattern: /^openshift\.io\/destroy-cluster$/,
    remover: hidden('the hypershift destroy command'),
    leaves: "the cluster's network, DNS zones, buckets and IAM roles in the cloud account",
  },
  {
    pattern: /^(cluster|machine|machinepool)\.cluster\.x-k8s\.io$|^cluster\.x-k8s\.io\/machine(deployment|set)$/,
    remover: hosted('cluster-api', /^capi-controller-manager$/),
  },
  ...Object.entries(PROVIDERS).map(([prefix, short]) => ({
    pattern: new RegExp(`^${prefix}\\w*\\.infrastructure\\.cluster\\.x-k8s\\.io`),
    remover: { ...PROVIDER, name: new RegExp(`^${short}-controller-manager$`) },
    leaves: CLOUD_RESOURCES,
  })),
  {
    pattern: /\.infrastructure\.cluster\.x-k8s\.io|^agentmachine\.agent-install\.openshift\.io\//,
    remover: { ...PROVIDER, mayBeHidden: true },
    leaves: CLOUD_RESOURCES,
  },
];

export const knownFinalizer = (finalizer: string, kind: string): KnownFinalizer | undefined =>
  KNOWN_FINALIZERS.find((row) => row.pattern.test(finalizer) && (row.kind ?? kind) === kind);

/** What removing a finalizer by hand leaves behind, or `undefined` for one that must stay. */
export function leftBehindBy(finalizer: string, kind: string): string | undefined {
  const known = knownFinalizer(finalizer, kind);
  return known ? known.leaves : 'whatever its controller would have cleaned up, inside and outside the cluster';
}

/** Kubernetes' own finalizers, which wait for other objects and do no work of their own. */
export const isBookkeeping = (finalizer: string): boolean =>
  /^(kubernetes|foregroundDeletion|orphan|kubernetes\.io\/\w+-protection|customresourcecleanup\.apiextensions\.k8s\.io)$/.test(
    finalizer,
  );
