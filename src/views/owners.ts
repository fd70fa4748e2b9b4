import {
  append,
  groupBy,
  isKind,
  isSame,
  objectKey,
  ObjectMap,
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
import { perObject, view } from './view.ts';

export interface Owner {
  /** It need not have been collected, or still exist. */
  readonly object: ObjectRef;
  readonly isController: boolean;
  /** Told from the child's name, because its owner references were not shown. */
  readonly isGuess: boolean;
  readonly evidence: Citable;
}

/** The controller first. */
export const ownersOf = perObject(readOwners);

function readOwners(cluster: Cluster, child: ObjectRef): readonly Owner[] {
  const object = cluster.get(child);
  const references = object?.at('metadata.ownerReferences');
  if (!references || references.unknown) {
    const guess = guessOwner(cluster, child);
    const evidence = guess && (object ?? cluster.get(guess) ?? mentionOf(cluster, child));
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

/** The API server cuts a generated name's prefix to this, hyphen and all. */
const LONGEST_PREFIX = 58;

const prefixKey = ({ namespace = '' }: ObjectRef, prefix: string) => `${namespace}/${prefix.slice(0, LONGEST_PREFIX)}`;
const prefixOfPod = (pod: ObjectRef) => prefixKey(pod, pod.name.slice(0, -5));
const prefixOfOwner = (owner: ObjectRef) => prefixKey(owner, `${owner.name}-`);

const podsByPrefix = view((cluster) => groupBy(cluster.list(Kinds.Pod), prefixOfPod));
const logsByPrefix = view((cluster) =>
  groupBy(cluster.logs, ({ origin }) => prefixOfPod(ref(Kinds.Pod, origin.pod ?? '', origin.namespace))),
);
const eventsByPrefix = view((cluster) => groupBy(cluster.events(), ({ about }) => prefixOfPod(about)));
const generatorsByPrefix = view((cluster) =>
  groupBy(
    [Kinds.ReplicaSet, Kinds.DaemonSet, Kinds.Job].flatMap((kind) => cluster.list(kind)),
    prefixOfOwner,
  ),
);

/** Something that names an object which was not collected: its log, its pods or events. */
function mentionOf(cluster: Cluster, object: ObjectRef): Citable | undefined {
  const prefix = prefixOfOwner(object);
  return (
    cluster.logsOf(object)[0]?.tail.at(-1) ??
    podsByPrefix(cluster).get(prefix)?.[0] ??
    logsByPrefix(cluster).get(prefix)?.[0]?.tail.at(-1) ??
    cluster.eventsAbout(object).at(-1) ??
    eventsByPrefix(cluster).get(prefix)?.[0]
  );
}

/** A CronJob names its Jobs after the minute that they were due. */
const cronJobNameOf = (job: string) => /^(.+)-[23]\d{7}$/.exec(job)?.[1];

function guessOwner(cluster: Cluster, child: ObjectRef): ObjectRef | undefined {
  const seen = (kind: GroupKind, name: string | undefined) =>
    name ? cluster.get(ref(kind, name, child.namespace)) : undefined;
  const named = (kind: GroupKind, name: string): ObjectRef =>
    Object.assign(ref(kind, name, child.namespace), !seen(kind, name) && { inferred: true });

  if (isKind(child, Kinds.ReplicaSet)) {
    const deployment = deploymentNameOf(child.name);
    return deployment ? named(Kinds.Deployment, deployment) : undefined;
  }
  if (isKind(child, Kinds.Job)) {
    const cronJob = cronJobNameOf(child.name);
    return cronJob ? named(Kinds.CronJob, cronJob) : undefined;
  }
  if (!isKind(child, Kinds.Pod)) return undefined;
  const generator = generatorNameOf(child.name);
  const isGenerated = generator !== undefined || child.name.length > LONGEST_PREFIX;
  const owner =
    seen(Kinds.StatefulSet, statefulSetNameOf(child.name)) ??
    (isGenerated ? generatorsByPrefix(cluster).get(prefixOfPod(child))?.[0] : undefined);
  if (owner) return refOf(owner);
  if (generator && cronJobNameOf(generator)) return named(Kinds.Job, generator);
  return generator && deploymentNameOf(generator) ? named(Kinds.ReplicaSet, generator) : undefined;
}

/** The controller, its controller and so on up. */
export function ancestorsOf(cluster: Cluster, child: ObjectRef): readonly ObjectRef[] {
  const owner = ownersOf(cluster, child)[0]?.object;
  const line = owner ? [owner, ...lineAbove(cluster, owner)] : [];
  const loop = line.findIndex((one) => isSame(one, child));
  return loop < 0 ? line : line.slice(0, loop);
}

/** Kept for owners only, whose replicas all share it. */
const lineAbove = perObject((cluster, start): readonly ObjectRef[] => {
  const line = [start];
  for (const member of line) {
    const owner = ownersOf(cluster, member)[0]?.object;
    if (owner && !line.some((other) => isSame(other, owner))) line.push(owner);
  }
  return line.slice(1);
});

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

/** The pod's workload: its topmost built-in controller, or else its owner, or else the pod itself. */
export function workloadOf(cluster: Cluster, pod: ObjectRef): ObjectRef {
  const ancestors = ancestorsOf(cluster, pod);
  const end = ancestors.findIndex((owner) => !isWorkload(owner));
  const builtIn = ancestors.slice(0, end < 0 ? undefined : end).at(-1);
  return builtIn ?? ancestors.slice(0, 1).find((owner) => !isKind(owner, Kinds.Node)) ?? refOf(pod);
}

const childrenByOwner = view((cluster) => {
  const children = new ObjectMap<KubeObject[]>();
  const guessable = [Kinds.Pod, Kinds.ReplicaSet, Kinds.Job].flatMap((kind) => cluster.list(kind));
  for (const child of new Set([...guessable, ...cluster.having('metadata.ownerReferences')])) {
    for (const owner of ownersOf(cluster, child)) append(children, owner.object, child);
  }
  return children;
});

export const childrenOf = (cluster: Cluster, owner: ObjectRef): readonly KubeObject[] =>
  childrenByOwner(cluster).get(owner) ?? [];

/** The `subject` of a fault in a pod: its workload, or failing that the stem of its name, which its replicas share. */
export function subjectOf(cluster: Cluster, pod: ObjectRef): string {
  const workload = workloadOf(cluster, pod);
  if (!isKind(workload, Kinds.Pod)) return objectKey(workload);
  const node = ownersOf(cluster, pod).find(({ object }) => isKind(object, Kinds.Node))?.object.name;
  const isBare = cluster.get(pod)?.at('metadata.ownerReferences').absent;
  const stem = node ? pod.name.replace(`-${node}`, '') : (generatorNameOf(pod.name) ?? statefulSetNameOf(pod.name));
  return objectKey({ ...pod, name: isBare ? pod.name : (stem ?? pod.name) });
}
