import {
  because,
  cause,
  deadEnd,
  defineAnalyzer,
  focusOn,
  isKind,
  kubectl,
  problem,
  readOnly,
  ref,
  symptom,
  type Cluster,
  type Finding,
  type Problem,
} from '../../src/contract/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { isStuck } from '../../src/views/drain-progress.ts';
import { drains } from '../../src/views/drains.ts';
import { isFailing } from '../../src/views/health.ts';
import {
  daemonOn,
  daemonVerdict,
  degradations,
  isDrainFailure,
  MCO_NAMESPACE,
  mcoField,
  type Degradation,
} from '../../src/views/machine-config.ts';
import { collectLog, collectNamespace, collectObject } from '../advice/collect.ts';
import { badConfigBehind } from './bad-config.ts';
import { NODE_FAULTS } from './node-faults.ts';

export const nodeDegraded = defineAnalyzer({
  id: 'updates/node-degraded',
  summary: 'The machine-config daemon cannot bring a node to its config.',
  description:
    "Reads the reason from the node's annotations, its pool's conditions or the end of the daemon's log: config drift, " +
    'a wrong OS image, a full disk, a failed pull, a deleted rendered config, a change that cannot be applied, or a ' +
    'failed drain. Quiet once the node says Done.',
  signatures: [daemonVerdict],

  *run(cluster) {
    for (const { node, evidence } of degradations(cluster).values()) {
      yield symptom(problem(node, 'update-stuck'), {
        title: `Node ${node.name} is degraded`,
        severity: 'major',
        statement: '',
        evidence: [evidence],
      });
    }
  },

  explain: {
    *'update-stuck'(stuck, cluster) {
      if (!isKind(stuck.object, Kinds.Node)) return;
      const degradation = degradations(cluster).get(stuck.object.name);
      const reasons =
        degradation && !isDrainFailure(degradation) ? [...explainReason(stuck, cluster, degradation)] : [];
      yield* reasons.length > 0 ? reasons : whatItWaitsFor(stuck, cluster);
      yield unknownReason(stuck, cluster, degradation);
    },
  },
});

const VERIFY = readOnly('Check that no pool counts a degraded machine.', kubectl('get', 'machineconfigpools'));

function* explainReason(stuck: Problem, cluster: Cluster, degradation: Degradation): Iterable<Finding> {
  const { node, reason, evidence } = degradation;
  const missing = /"(rendered-[\w.-]{1,253})" not found/.exec(reason)?.[1];
  if (missing) {
    yield because(stuck, problem(ref(Kinds.MachineConfig, missing), 'missing'), {
      statement: `is degraded, because it needs ${missing} to work out what to change`,
      evidence: [evidence],
    });
    return;
  }
  if (/can't reconcile config|Unreconcilable/i.test(reason)) {
    yield* badConfigBehind(stuck, cluster, degradation);
    return;
  }
  const fault = NODE_FAULTS.find(({ pattern }) => pattern.test(reason));
  if (!fault) return;
  const [matched = '', what = ''] = fault.pattern.exec(reason) ?? [];
  yield cause(stuck, {
    id: fault.id,
    subject: what || 'nodes',
    rank: 'product',
    title: fault.title(what),
    statement: `is degraded: ${fault.title(what)}`,
    evidence: [focusOn(evidence, what || matched)],
    fix: [...fault.fix(node.inferred ? '<node>' : node.name, what), VERIFY],
    avoid: fault.avoid,
  });
}

function* whatItWaitsFor(stuck: Problem, cluster: Cluster): Iterable<Finding> {
  const drain = drains(cluster).get(stuck.object.name);
  const node = cluster.get(stuck.object);
  const daemon = daemonOn(cluster, stuck.object.name);
  const evidence = [node && mcoField(node, 'desiredConfig')];
  if (drain && (isStuck(cluster, drain) || drain.blockers.length > 0)) {
    yield because(stuck, problem(stuck.object, 'cannot-drain'), { statement: 'cannot update', evidence: [] });
  } else if (node && isFailing(cluster, node)) {
    yield because(stuck, problem(node, 'failing'), { statement: 'has not come back from its update', evidence });
  } else if (daemon && isFailing(cluster, daemon)) {
    yield because(stuck, problem(daemon, 'failing'), { statement: 'cannot update while its daemon is down', evidence });
  }
}

function unknownReason(stuck: Problem, cluster: Cluster, degradation: Degradation | undefined): Finding {
  const daemon = daemonOn(cluster, stuck.object.name);
  const why = "The daemon's log says at which step the update stops.";
  return deadEnd(stuck, {
    id: 'updates/node-stuck',
    title: degradation?.reason
      ? `the machine-config daemon of ${stuck.object.name} reports an error`
      : `node ${stuck.object.name} does not finish its update, and the input does not show why`,
    statement: degradation ? 'is degraded' : 'has not finished its update',
    evidence: [degradation?.evidence],
    collect: [
      ...(stuck.object.inferred
        ? []
        : [collectObject(stuck.object, "The node's annotations give its state and its last error.")]),
      daemon
        ? collectLog(daemon, why, { container: 'machine-config-daemon' })
        : collectNamespace(cluster, MCO_NAMESPACE, why),
    ],
  });
}
