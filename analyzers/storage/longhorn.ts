import {
  because,
  cause,
  caution,
  deadEnd,
  defineAnalyzer,
  irreversible,
  isDefined,
  isKind,
  kubectl,
  note,
  problem,
  readOnly,
  ref,
  reversible,
  symptom,
  type Claim,
  type Cluster,
  type Finding,
  type KubeObject,
  type Problem,
} from '../../src/contract/index.ts';
import { HOUR } from '../../src/kube/durations.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { holdOf, podHeldBy } from '../../src/views/budget-holds.ts';
import { budgetNamed } from '../../src/views/budgets.ts';
import { blockerOf } from '../../src/views/drains.ts';
import { isBrieflyDown, lostNodes, outageOf } from '../../src/views/nodes.ts';
import { backUp, verify } from '../advice/change.ts';
import { collectKinds } from '../advice/collect.ts';
import {
  hasData,
  hasFailed,
  isUnusable,
  Longhorn,
  replicasOfVolume,
  robustnessOf,
  unscheduled,
} from './longhorn-volumes.ts';

const KEEP_REPLICAS = irreversible(
  "Do not delete replicas, the instance manager or its budget, and do not set Longhorn's node drain policy to always-allow: the only copy of a volume may be there.",
);

export const longhornHealth = defineAnalyzer({
  id: 'storage/longhorn',
  summary: 'A Longhorn volume is faulted or short of replicas, or its last replica holds a drain back.',
  description:
    'Links a volume to the lost nodes that have its replicas, and tells when there is no disk for one. A volume that ' +
    'has been degraded for under an hour is rebuilding, and is a note.',

  *run(cluster) {
    for (const volume of cluster.list(Longhorn.Volume)) {
      const robustness = robustnessOf(volume);
      const isDegraded = robustness.string() === 'degraded';
      if (!isDegraded && !isUnusable(volume)) continue;
      const claim = standing(volume);
      if (isDegraded && volume.at('status.lastDegradedAt').isYoungerThan(HOUR)) {
        yield note(volume, {
          id: 'storage/longhorn-rebuilding',
          title: 'A Longhorn volume is rebuilding',
          category: 'in-progress',
          ...claim,
        });
      } else {
        const severity = robustness.string() === 'faulted' ? 'critical' : 'minor';
        yield symptom(problem(volume, 'failing'), {
          title: `Longhorn volume ${volume.name} ${claim.statement}`,
          severity,
          ...claim,
        });
      }
    }
  },

  explain: {
    *failing(failing, cluster) {
      if (isKind(failing.object, Longhorn.Node)) yield* followNode(failing, cluster);
      const volume = isKind(failing.object, Longhorn.Volume) ? cluster.get(failing.object) : undefined;
      if (volume) yield* explainVolume(failing, cluster, volume);
    },
    *exhausted(exhausted, cluster) {
      const budget = isKind(exhausted.object, Kinds.PodDisruptionBudget)
        ? budgetNamed(cluster, exhausted.object)
        : undefined;
      if (!budget || holdOf(cluster, budget).kind !== 'longhorn') return;
      const manager = podHeldBy(cluster, budget);
      const node =
        manager && (cluster.get(manager)?.at('spec.nodeName').string() ?? blockerOf(cluster, manager)?.attempt?.node);
      const claim = {
        statement: 'is kept by Longhorn while the node has an attached volume or the last good replica of one',
        evidence: [budget.limit.field],
      };
      yield caution(exhausted, { avoid: [KEEP_REPLICAS] });
      for (const volume of cluster.list(Longhorn.Volume)) yield* lastReplicaOn(exhausted, cluster, volume, node, claim);
      yield deadEnd(exhausted, {
        id: 'storage/longhorn-holds-node',
        rank: 'product',
        title: 'Longhorn still needs the node, and the input does not show for which volume',
        ...claim,
        collect: [collectVolumes(cluster, exhausted)],
      });
    },
  },
});

function standing(volume: KubeObject): Claim {
  const robustness = robustnessOf(volume);
  const isKnown = ['faulted', 'degraded'].includes(robustness.string() ?? '');
  return {
    statement: isKnown ? `is ${robustness.string() ?? ''}` : 'cannot be placed',
    evidence: [unscheduled(volume), robustness],
  };
}

const collectVolumes = (cluster: Cluster, { object }: Problem) =>
  collectKinds(
    cluster,
    Object.values(Longhorn),
    object.namespace,
    'See where the replicas are, and how the disks are doing.',
  );

function* followNode(failing: Problem, cluster: Cluster): Iterable<Finding> {
  const node = cluster.get(ref(Kinds.Node, failing.object.name));
  const outage = node && outageOf(node);
  if (outage)
    yield because(failing, problem(node, 'failing'), {
      statement: 'is down with its node',
      evidence: [outage],
      rank: 'product',
    });
}

function* explainVolume(failing: Problem, cluster: Cluster, volume: KubeObject): Iterable<Finding> {
  const { statement, evidence } = standing(volume);
  const replicas = replicasOfVolume(cluster, volume);
  const homes = replicas
    .map((replica) => cluster.get(ref(Kinds.Node, replica.at('spec.nodeID').string() ?? '')))
    .filter(isDefined);
  const isLost = (node: KubeObject) => outageOf(node) && !isBrieflyDown(node);
  const lost = homes.filter(isLost);
  // Longhorn removes a lost replica after a while, and then only has nowhere to put the next.
  const suspects = lost.length > 0 || isUnusable(volume) ? lost : lostNodes(cluster);
  for (const node of suspects) {
    const confidence = lost.length > 0 ? 'proven' : 'likely';
    yield because(failing, problem(node, 'failing'), {
      statement: `${statement}, while node ${node.name} is down`,
      evidence,
      confidence,
      rank: 'product',
    });
  }
  const common = { subject: 'volumes', statement, evidence, avoid: [KEEP_REPLICAS] };
  if (robustnessOf(volume).string() === 'faulted') {
    yield cause(failing, {
      ...common,
      id: 'storage/longhorn-faulted',
      confidence: 'likely',
      title: 'every replica of it has failed',
      evidence: [...evidence, replicas.find(hasFailed)?.at('spec.failedAt')],
      fix: [
        backUp(volume),
        reversible(
          'Get the disks that hold its replicas working and free of pressure, then salvage the newest replica. Failing that, restore a backup into a new volume.',
        ),
        verify(volume, 'the volume is no longer faulted'),
      ],
    });
  } else if (unscheduled(volume)) {
    yield cause(failing, {
      ...common,
      id: 'storage/longhorn-no-disk',
      confidence: suspects.length > 0 ? 'likely' : 'proven',
      title: 'Longhorn has no disk on which to put a replica',
      fix: [
        readOnly(
          'See which nodes and disks may take replicas.',
          kubectl('get', 'nodes.longhorn.io', '-A', '-o', 'yaml'),
        ),
        reversible(
          'Add or free disk space, or add a node: each replica needs one of its own. Otherwise ask for fewer replicas.',
        ),
        verify(volume, 'the volume is healthy'),
      ],
    });
  }
  yield deadEnd(failing, {
    ...common,
    id: 'storage/longhorn-unexplained',
    title: 'the input does not show why a replica is missing',
    collect: [collectVolumes(cluster, failing)],
  });
}

function* lastReplicaOn(
  exhausted: Problem,
  cluster: Cluster,
  volume: KubeObject,
  node: string | undefined,
  claim: Claim,
): Iterable<Finding> {
  const good = replicasOfVolume(cluster, volume).filter(hasData);
  if (!node || good.length === 0 || good.some((replica) => replica.at('spec.nodeID').string() !== node)) return;
  const wanted = volume.at('spec.numberOfReplicas');
  const pinned = wanted.number() === 1 ? problem(volume, 'holding', 'replica') : problem(volume, 'failing');
  yield because(exhausted, pinned, { ...claim, rank: 'product' });
  if (pinned.state !== 'holding') return;
  yield cause(pinned, {
    id: 'storage/longhorn-last-replica',
    subject: node,
    title: `the only replica of Longhorn volume ${volume.name} is on the node`,
    statement: `has one replica, on ${node}`,
    evidence: [wanted, good[0]?.at('spec.nodeID')],
    fix: [
      backUp(volume),
      reversible(
        'Give it a second replica on another node.',
        kubectl('patch', volume, '--type=merge', '-p', '{"spec":{"numberOfReplicas":2}}'),
      ),
      verify(volume, 'the volume is healthy. Longhorn then lifts its budget'),
    ],
  });
}
