import { isDefined, ref, type Citable, type Cluster, type Field, type KubeObject } from '../contract/index.ts';
import { Kinds } from '../kube/kinds.ts';
import { compareVersions, parseVersion, type Version } from '../kube/versions.ts';
import { conditionOf } from './conditions.ts';
import { isControlPlane } from './nodes.ts';
import { view } from './view.ts';

export const operatorsBlockingUpgrade = (cluster: Cluster) =>
  cluster.list(Kinds.ClusterOperator).flatMap((operator) => {
    const condition = conditionOf(operator, 'Upgradeable');
    return condition?.holds === false ? [{ operator, condition }] : [];
  });

export const isOpenShift = (cluster: Cluster): boolean =>
  [Kinds.ClusterVersion, Kinds.ClusterOperator, Kinds.MachineConfigPool].some((kind) => cluster.list(kind).length > 0);

export interface ApiVersion {
  readonly version: Version;
  readonly evidence: Citable;
  /** Taken from the kubelets of the control plane, which are upgraded after the API server. */
  readonly isGuess: boolean;
}

const kubeletOf = (node: KubeObject) => node.at('status.nodeInfo.kubeletVersion');

/** The version of kube-apiserver; during an upgrade, the newest. */
export const apiVersionOf = view((cluster): ApiVersion | undefined => {
  const newest = (fields: readonly Field[], isGuess: boolean) =>
    fields
      .map((evidence) => {
        const version = parseVersion(evidence.string()?.split('@')[0]?.split(':').at(-1));
        return version?.major === 1 ? { version, evidence, isGuess } : undefined;
      })
      .filter(isDefined)
      .sort((a, b) => compareVersions(b.version, a.version))[0];
  const reported = (cluster.get(ref(Kinds.ClusterOperator, 'kube-apiserver'))?.at('status.versions').items() ?? [])
    .filter((entry) => entry.key('name').string() === 'kube-apiserver')
    .map((entry) => entry.key('version'));
  const images = cluster
    .list(Kinds.Pod, 'kube-system')
    .filter(({ name }) => name.startsWith('kube-apiserver-'))
    .map((pod) => pod.at('spec.containers.0.image'));
  return (
    newest([...reported, ...images], false) ??
    newest(cluster.list(Kinds.Node).filter(isControlPlane).map(kubeletOf), true)
  );
});

export interface KubeletSkew {
  readonly node: KubeObject;
  readonly kubelet: Field;
  readonly version: Version;
  readonly api: ApiVersion;
  /** Minor versions behind the API server; negative when ahead. */
  readonly lag: number;
}

export const kubeletSkews = view((cluster): readonly KubeletSkew[] => {
  const api = apiVersionOf(cluster);
  return cluster.list(Kinds.Node).flatMap((node) => {
    const kubelet = kubeletOf(node);
    const version = parseVersion(kubelet.string());
    return api && version ? [{ node, kubelet, version, api, lag: api.version.minor - version.minor }] : [];
  });
});

/** How many minors a kubelet may lag. OpenShift 4.y is Kubernetes 1.(y+13), and allows two only where y is even. */
export function allowedLag(cluster: Cluster, apiMinor: number, kubeletMinor: number): number {
  if (isOpenShift(cluster)) return apiMinor % 2 === 1 ? 2 : 1;
  return kubeletMinor < 25 ? 2 : 3;
}
