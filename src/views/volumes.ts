import {
  append,
  isDefined,
  ref,
  type Cluster,
  type Field,
  type KubeObject,
  type ObjectRef,
} from '../contract/index.ts';
import { Kinds } from '../kube/kinds.ts';
import { isFinished } from './pods.ts';
import { view } from './view.ts';

/** The claims that a pod mounts, with the field that names each. */
export function claimsOf(pod: KubeObject): { claim: ObjectRef; field: Field }[] {
  return pod
    .at('spec.volumes')
    .items()
    .flatMap((field) => {
      const generated = field.key('ephemeral').exists ? `${pod.name}-${field.key('name').string() ?? ''}` : undefined;
      const name = field.at('persistentVolumeClaim.claimName').string() ?? generated;
      return name ? [{ claim: ref(Kinds.PersistentVolumeClaim, name, pod.namespace), field }] : [];
    });
}

/** A table does not show a pod's volumes, but a StatefulSet names each claim after its pod. */
export const claimsNamedAfter = (cluster: Cluster, pod: KubeObject): KubeObject[] =>
  cluster.list(Kinds.PersistentVolumeClaim, pod.namespace).filter(({ name }) => name.endsWith(`-${pod.name}`));

/** The pod's volumes that only some nodes can reach. */
export function pinnedVolumesOf(cluster: Cluster, pod: KubeObject): { volume: KubeObject; terms: Field }[] {
  const claims = pod.at('spec.volumes').unknown ? claimsNamedAfter(cluster, pod) : claimsUsedBy(cluster, pod);
  return claims
    .map((claim) => claim.at('spec.volumeName').string())
    .map((name) => (name ? cluster.get(ref(Kinds.PersistentVolume, name)) : undefined))
    .filter(isDefined)
    .map((volume) => ({ volume, terms: volume.at('spec.nodeAffinity.required.nodeSelectorTerms') }))
    .filter(({ terms }) => terms.exists);
}

/** Those of a pod's claims that were collected. */
export const claimsUsedBy = (cluster: Cluster, pod: KubeObject): KubeObject[] =>
  claimsOf(pod)
    .map(({ claim }) => cluster.get(claim))
    .filter(isDefined);

const podsByVolume = view((cluster) => {
  const pods = new Map<string | undefined, KubeObject[]>();
  for (const pod of cluster.list(Kinds.Pod).filter((one) => !isFinished(one)))
    for (const claim of claimsUsedBy(cluster, pod)) append(pods, claim.at('spec.volumeName').string(), pod);
  return pods;
});

export const podsUsing = (cluster: Cluster, volume: string): readonly KubeObject[] =>
  podsByVolume(cluster).get(volume) ?? [];
