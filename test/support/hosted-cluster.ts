import { Kinds } from '../../src/kube/kinds.ts';
import { condition, deployment, object, ownedBy, terminating } from './objects.ts';

const INFRASTRUCTURE = 'infrastructure.cluster.x-k8s.io';
const FINALIZER = 'hypershift.openshift.io/finalizer';
export const PLANE = 'fleet-blue';

type Options = { provider?: string; deleted?: string[]; since?: string } & Record<string, unknown>;

export const infraKind = (kind) => ({ group: INFRASTRUCTURE, kind });

export const deletingAt = (reason, message = '') => ({
  status: { v1beta2: { conditions: [condition('Deleting', true, { reason, message })] } },
});

/**
 * HostedCluster `fleet/blue` with one NodePool of two machines, part by part. `deleted` names the parts that were
 * deleted `since` ago, and every other key holds changes to the part of that name.
 */
export function hostedCluster({ provider = 'AWS', deleted = [], since = '3h', ...changes }: Options = {}) {
  const part = (name, kind, path, finalizer, ...rest) =>
    object(kind, path, deleted.includes(name) ? terminating(since, finalizer) : {}, ...rest, changes[name] ?? {});
  const pointer = (kind, name) => ({ apiVersion: `${kind.group}/v1`, kind: kind.kind, name });
  const [clusterKind, machineKind] = [infraKind(`${provider}Cluster`), infraKind(`${provider}Machine`)];
  const ofCluster = { metadata: { annotations: { 'hypershift.openshift.io/cluster': 'fleet/blue' } } };
  const ofPool = {
    metadata: {
      annotations: { 'hypershift.openshift.io/nodePool': 'fleet/workers' },
      labels: { 'cluster.x-k8s.io/cluster-name': 'blue-x7k2p' },
    },
  };
  const machines = ['workers-a', 'workers-b'].map((name) =>
    part('machines', Kinds.CapiMachine, `${PLANE}/${name}`, 'machine.cluster.x-k8s.io', ofPool, {
      spec: { clusterName: 'blue-x7k2p', infrastructureRef: pointer(machineKind, name) },
      status: { nodeRef: { name: `node-${name}` } },
    }),
  );
  return {
    hosted: part('hosted', Kinds.HostedCluster, 'fleet/blue', FINALIZER, { spec: { infraID: 'blue-x7k2p' } }),
    pool: part('pool', Kinds.NodePool, 'fleet/workers', FINALIZER, { spec: { clusterName: 'blue', replicas: 2 } }),
    cluster: part('cluster', Kinds.CapiCluster, `${PLANE}/blue-x7k2p`, 'cluster.cluster.x-k8s.io', ofCluster, {
      spec: {
        infrastructureRef: pointer(clusterKind, 'blue'),
        controlPlaneRef: pointer(Kinds.HostedControlPlane, 'blue'),
      },
    }),
    plane: part('plane', Kinds.HostedControlPlane, `${PLANE}/blue`, FINALIZER, ofCluster),
    infra: part('infra', clusterKind, `${PLANE}/blue`, ''),
    machines,
    infraMachines: machines.map((machine, index) =>
      part(
        'infraMachines',
        machineKind,
        `${PLANE}/${machine.metadata.name}`,
        `${machineKind.kind.toLowerCase()}.${INFRASTRUCTURE}`,
        ofPool,
        ownedBy(machine),
        {
          spec: { providerID: `cloud:///zone/i-00${index}` },
        },
      ),
    ),
  };
}

export const EVERYTHING = ['hosted', 'pool', 'cluster', 'machines', 'infraMachines'];

/** All parts but these. */
export const without = (parts, ...names) =>
  Object.entries(parts).flatMap(([name, part]) => (names.includes(name) ? [] : part));

export const controller = (name, podChanges = [{}]) => deployment(`${PLANE}/${name}`, podChanges);
export const hypershiftOperator = (podChanges = [{}]) => deployment('hypershift/operator', podChanges);
