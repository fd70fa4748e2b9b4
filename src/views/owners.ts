import {
  append,
  isKind,
  isSame,
  objectKey,
  ref,
  refOf,
  type Citable,
  type Cluster,
  type GroupKind,
  type KubeObject,
  type ObjectRef,
} from '../contract/index.ts';
import { Kinds } from '../kube/kinds.ts';
import { deploymentNameOf, generatorNameOf, groupOf, statefulSetNameOf } from '../kube/names.ts';
import { view } from './view.ts';

export interface Owner {
  /** It need not have been collected, or still exist. */
  readonly object: ObjectRef;
  readonly isController: boolean;
  /** Told from the child's name, because its owner references were not shown. */
  readonly isGuess: boolean;
  readonly evidence: Citable;
}

/** The controller first. */
export function ownersOf(cluster: Cluster, child: ObjectRef): Owner[] {
  const object = cluster.get(child);
  const references = object?.at('metadata.ownerReferences');
  if (!references || references.unknown) {
    const guess = guessOwner(cluster, child);
    const evidence =
      object ?? (guess && cluster.get(guess)) ?? cluster.logsOf(child)[0]?.tail.at(-1) ?? referrerOf(cluster, child);
    return guess && evidence ? [{ object: guess, isController: true, isGuess: true, evidence }] : [];
  }
  const owners = references.items().map((evidence) => {
    const kindName = evidence.key('kind').string() ?? '';
    const apiVersion = evidence.key('apiVersion').string();
    const group = apiVersion === undefined ? cluster.resolveKind(kindName)?.group : groupOf(apiVersion);
    const isGlobal = cluster.resolveKind(group ? `${kindName}.${group}` : kindName)?.namespaced === false;
    const owner = ref(
      { group, kind: kindName },
      evidence.key('name').string() ?? '',
      isGlobal ? undefined : child.namespace,
    );
    return { object: owner, isController: evidence.key('controller').boolean() === true, isGuess: false, evidence };
  });
  return owners.filter((owner) => owner.object.name).sort((a, b) => Number(b.isController) - Number(a.isController));
}

/** For a ReplicaSet that is known only from its pods. */
const referrerOf = (cluster: Cluster, owner: ObjectRef) =>
  cluster.list(Kinds.Pod, owner.namespace).find(({ name }) => name.startsWith(owner.name)) ??
  cluster.logs.find(({ origin }) => origin.pod?.startsWith(owner.name))?.tail.at(-1);

function guessOwner(cluster: Cluster, child: ObjectRef): ObjectRef | undefined {
  const seen = (kind: GroupKind, name: string | undefined) => name && cluster.get(ref(kind, name, child.namespace));
  const named = (kind: GroupKind, name: string): ObjectRef =>
    refOf({ ...ref(kind, name, child.namespace), ...(!seen(kind, name) && { inferred: true }) });

  if (isKind(child, Kinds.ReplicaSet)) {
    const deployment = deploymentNameOf(child.name);
    return deployment ? named(Kinds.Deployment, deployment) : undefined;
  }
  if (!isKind(child, Kinds.Pod)) return undefined;
  const generator = generatorNameOf(child.name);
  const owner =
    seen(Kinds.StatefulSet, statefulSetNameOf(child.name)) ||
    [Kinds.ReplicaSet, Kinds.DaemonSet, Kinds.Job].map((kind) => seen(kind, generator)).find(Boolean);
  if (owner) return refOf(owner);
  return generator && deploymentNameOf(generator) ? named(Kinds.ReplicaSet, generator) : undefined;
}

/** The controller, its controller and so on up. */
export function ancestorsOf(cluster: Cluster, child: ObjectRef): ObjectRef[] {
  const line = [child];
  for (const member of line) {
    const owner = ownersOf(cluster, member)[0]?.object;
    if (owner && !line.some((other) => isSame(other, owner))) line.push(owner);
  }
  return line.slice(1);
}

const WORKLOADS = [
  Kinds.Deployment,
  Kinds.StatefulSet,
  Kinds.DaemonSet,
  Kinds.ReplicaSet,
  Kinds.ReplicationController,
  Kinds.DeploymentConfig,
  Kinds.Job,
  Kinds.CronJob,
];

export const isWorkload = (object: GroupKind): boolean => isKind(object, ...WORKLOADS);

/** What people call the pod's application: its topmost built-in controller, or else whatever owns it, or else itself. */
export function workloadOf(cluster: Cluster, pod: ObjectRef): ObjectRef {
  const ancestors = ancestorsOf(cluster, pod);
  const end = ancestors.findIndex((owner) => !isWorkload(owner));
  const builtIn = ancestors.slice(0, end < 0 ? undefined : end).at(-1);
  return builtIn ?? ancestors.slice(0, 1).find((owner) => !isKind(owner, Kinds.Node)) ?? refOf(pod);
}

const childrenByOwner = view((cluster) => {
  const children = new Map<string, KubeObject[]>();
  const guessable = [Kinds.Pod, Kinds.ReplicaSet].flatMap((kind) => cluster.list(kind));
  for (const child of new Set([...guessable, ...cluster.having('metadata.ownerReferences')])) {
    for (const owner of ownersOf(cluster, child)) append(children, objectKey(owner.object), child);
  }
  return children;
});

export const childrenOf = (cluster: Cluster, owner: ObjectRef): readonly KubeObject[] =>
  childrenByOwner(cluster).get(objectKey(owner)) ?? [];
