import {
  groupBy,
  isDefined,
  refOf,
  type Cluster,
  type ClusterSummary,
  type Component,
  type Health,
  type KubeObject,
} from '../contract/index.ts';
import { Kinds } from '../kube/kinds.ts';
import { conditionOf } from '../views/conditions.ts';
import { isTerminating } from '../views/pods.ts';
import { notCollectedOf } from './not-collected.ts';

/** A word for the state of an object, if it applies, and what that means for its health. */
type Sign = readonly [applies: boolean, word: string, health: Health];

const WORST_FIRST = ['failing', 'changing', 'ok'] as const;
const PRESSURES = ['MemoryPressure', 'DiskPressure', 'PIDPressure', 'NetworkUnavailable'];
const ROLE_LABEL = 'node-role.kubernetes.io/';
const PROVIDERS = new Map([
  ['aws', 'AWS'],
  ['azure', 'Azure'],
  ['gce', 'GCP'],
  ['openstack', 'OpenStack'],
  ['vsphere', 'VSphere'],
]);

export function summarize(cluster: Cluster): ClusterSummary {
  const { name, cli, now } = cluster;
  const platform = platformOf(cluster);
  return {
    name,
    cli,
    ...(now && { capturedAt: new Date(now.time).toISOString() }),
    captureTimeKnown: now?.known ?? false,
    ...(openShiftVersion(cluster) ?? kubernetesVersion(cluster)),
    ...(platform && { platform }),
    overview: {
      nodes: cluster.list(Kinds.Node).map(node),
      operators: cluster.list(Kinds.ClusterOperator).map(operator),
      pools: [...cluster.list(Kinds.MachineConfigPool).map(pool), ...cluster.list(Kinds.NodePool).map(nodePool)],
      hostedClusters: cluster.list(Kinds.HostedCluster).map(hostedCluster),
    },
    notCollected: notCollectedOf(cluster),
  };
}

function openShiftVersion(cluster: Cluster) {
  const [clusterVersion] = cluster.list(Kinds.ClusterVersion);
  const desired = clusterVersion?.at('status.desired.version').string();
  const completed = clusterVersion && completedVersion(clusterVersion, 'status.history');
  const version = completed ?? desired ?? mostCommon(cluster.list(Kinds.ClusterOperator).map(operatorVersion));
  if (!version) return undefined;
  return { distribution: 'OpenShift', version, ...(desired && desired !== version && { updatingTo: desired }) };
}

const completedVersion = (object: KubeObject, history: string) =>
  object
    .at(history)
    .items()
    .find((entry) => entry.key('state').string() === 'Completed')
    ?.key('version')
    .string();

/** A dump does not hold the API server's version, so that of most kubelets stands in. */
function kubernetesVersion(cluster: Cluster) {
  const version = mostCommon(cluster.list(Kinds.Node).map(kubeletVersion));
  return version ? { distribution: 'Kubernetes', version: version.replace(/^v/, '') } : undefined;
}

function mostCommon(versions: readonly (string | undefined)[]): string | undefined {
  const alike = groupBy(versions.filter(isDefined), (version) => version);
  return [...alike.values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

const operatorVersion = (operator: KubeObject) =>
  operator
    .at('status.versions')
    .items()
    .find((entry) => entry.key('name').string() === 'operator')
    ?.key('version')
    .string();

const kubeletVersion = (node: KubeObject) => node.at('status.nodeInfo.kubeletVersion').string();

function platformOf(cluster: Cluster): string | undefined {
  const status = cluster.list(Kinds.Infrastructure)[0]?.at('status');
  const provider = /^(\w+):\/\//.exec(cluster.list(Kinds.Node)[0]?.at('spec.providerID').string() ?? '')?.[1];
  const fromNode = provider && (PROVIDERS.get(provider) ?? provider);
  return status?.at('platformStatus.type').string() ?? status?.key('platform').string() ?? fromNode;
}

function component(object: KubeObject, signs: readonly Sign[], version?: string, detail?: string): Component {
  const shown = [...signs, [isTerminating(object), 'being deleted', 'changing'] as const].filter(
    ([applies]) => applies,
  );
  return {
    object: refOf(object),
    health: WORST_FIRST.find((health) => shown.some((sign) => sign[2] === health)) ?? 'unknown',
    state: shown.map(([, word]) => word).join(', ') || 'not shown',
    ...(version && { version }),
    ...(detail && { detail }),
  };
}

function when(object: KubeObject, type: string, health: Health): Sign {
  return [conditionOf(object, type)?.holds === true, type, health];
}

/** A condition that must be true. */
function needs(object: KubeObject, type: string, otherwise: string): Sign {
  const condition = conditionOf(object, type);
  return condition?.holds ? [true, type, 'ok'] : [condition?.status !== undefined, otherwise, 'failing'];
}

function node(object: KubeObject): Component {
  const labels = object.at('metadata.labels').entries();
  const roles = labels.filter(([key]) => key.startsWith(ROLE_LABEL)).map(([key]) => key.slice(ROLE_LABEL.length));
  const signs: Sign[] = [
    needs(object, 'Ready', 'NotReady'),
    ...PRESSURES.map((type) => when(object, type, 'failing')),
    [object.at('spec.unschedulable').boolean() === true, 'cordoned', 'changing'],
  ];
  return component(object, signs, kubeletVersion(object), roles.join(', '));
}

const availability = (object: KubeObject) => [
  needs(object, 'Available', 'Unavailable'),
  when(object, 'Degraded', 'failing'),
  when(object, 'Progressing', 'changing'),
];

const operator = (object: KubeObject) => component(object, availability(object), operatorVersion(object));

function pool(object: KubeObject): Component {
  const signs: Sign[] = [
    when(object, 'Updated', 'ok'),
    when(object, 'Updating', 'changing'),
    when(object, 'Degraded', 'failing'),
    [object.at('spec.paused').boolean() === true, 'paused', 'changing'],
  ];
  const progress = share(object, 'status.updatedMachineCount', 'status.machineCount', 'nodes updated');
  return component(object, signs, undefined, progress);
}

function nodePool(object: KubeObject): Component {
  const signs = [needs(object, 'Ready', 'NotReady'), when(object, 'UpdatingVersion', 'changing')];
  const progress = share(object, 'status.replicas', 'spec.replicas', 'nodes');
  return component(object, signs, object.at('status.version').string(), progress);
}

function hostedCluster(object: KubeObject): Component {
  const version = completedVersion(object, 'status.version.history');
  return component(object, availability(object), version, object.at('spec.platform.type').string());
}

function share(object: KubeObject, partPath: string, wholePath: string, noun: string): string | undefined {
  const [part, whole] = [object.at(partPath).number(), object.at(wholePath).number()];
  return part === undefined || whole === undefined ? undefined : `${part} of ${whole} ${noun}`;
}
