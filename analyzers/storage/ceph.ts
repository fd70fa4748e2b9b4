import {
  because,
  cause,
  caution,
  deadEnd,
  defineAnalyzer,
  irreversible,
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
  type ObjectRef,
  type Problem,
} from '../../src/contract/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { holdOf } from '../../src/views/budget-holds.ts';
import { budgetNamed, budgetsIn } from '../../src/views/budgets.ts';
import { cephClusterOf, cephDaemons, cephHealthOf, isBlockingOsdBudget, isRookBudget } from '../../src/views/ceph.ts';
import { healthOf } from '../../src/views/controllers/index.ts';
import { areNodesInFlux, UPDATE_GRACE } from '../../src/views/nodes.ts';
import { isOverdue, START_GRACE } from '../../src/views/pod-grace.ts';
import { troublesOf } from '../../src/views/pod-troubles.ts';
import { collectKinds, collectNamespace } from '../advice/collect.ts';
import { blocksIo, cephClusters, raisedChecks, RECOVERING, unnamedCeph, type CephCheck } from './ceph-checks.ts';

const KEEP_REDUNDANCY = [
  irreversible(
    "Do not edit or delete Rook's budgets, delete OSD or monitor pods, or drain with --disable-eviction. Ceph is already short of copies: " +
      'losing another failure domain stops I/O and may lose data.',
  ),
];

export const cephHealth = defineAnalyzer({
  id: 'storage/ceph',
  summary: 'Ceph is unhealthy, or Rook holds a drain back until it has recovered.',
  description:
    "Reads the CephCluster's health checks, or Ceph's own output, and links them to the daemons that are down. Rook's " +
    'blocking budgets lead here, and are never blamed. Recovery alone, and housekeeping warnings, are notes.',

  *run(cluster) {
    for (const ceph of cephClusters(cluster)) {
      const status = cephHealthOf(cluster, ceph)?.status;
      const phase = cluster.get(ceph)?.at('status.phase');
      const checks = raisedChecks(cluster, ceph);
      const claim = { statement: `is in ${status?.string() ?? ''}`, evidence: [checks[0]?.evidence, status] };
      if (isUnwell(cluster, ceph)) {
        const severity = blocksIo(cluster, ceph) ? 'critical' : 'major';
        yield symptom(problem(ceph, 'failing'), { title: 'Ceph storage is unhealthy', severity, ...claim });
      } else if (['Error', 'Failure'].includes(phase?.string() ?? '')) {
        const claim = { statement: 'cannot be reconciled', evidence: [cluster.get(ceph)?.at('status.message'), phase] };
        yield symptom(problem(ceph, 'failing'), { title: 'Rook cannot set up Ceph', severity: 'major', ...claim });
      } else if (status?.string() === 'HEALTH_WARN') {
        const [category, title] =
          checks.length > 0
            ? (['in-progress', 'Ceph is recovering'] as const)
            : (['risk', 'Ceph has a warning'] as const);
        yield note(ceph, { id: 'storage/ceph-warning', title, category, ...claim });
      }
    }
  },

  explain: {
    *exhausted(exhausted, cluster) {
      const budget = isKind(exhausted.object, Kinds.PodDisruptionBudget)
        ? budgetNamed(cluster, exhausted.object)
        : undefined;
      if (!budget || !isRookBudget(budget)) return;
      yield caution(exhausted, { avoid: KEEP_REDUNDANCY });
      const { kind } = holdOf(cluster, budget);
      const ceph = cephClusterOf(cluster, budget.object) ?? unnamedCeph(budget.object.namespace);
      const claim = {
        statement: 'allows no disruption, which Rook enforces while Ceph is short of copies',
        evidence: [budget.limit.field],
        rank: 'product' as const,
      };
      const down = ceph.inferred && kind === 'ceph' ? downDaemons(cluster, ceph, RECOVERING) : [];
      if (down.length > 0) for (const { daemon } of down) yield because(exhausted, problem(daemon, 'failing'), claim);
      else if (ceph.inferred && !cephHealthOf(cluster, ceph)) yield unknownHealth(exhausted, cluster, claim);
      else if (kind === 'ceph' || (kind === 'unknown' && raisedChecks(cluster, ceph).length > 0))
        yield because(exhausted, problem(ceph, 'failing'), claim);
    },

    *failing(failing, cluster) {
      if (!isKind(failing.object, Kinds.CephCluster)) return;
      const ceph = failing.object;
      const status = cephHealthOf(cluster, ceph)?.status;
      const isHeld = budgetsIn(cluster, ceph.namespace).some(isBlockingOsdBudget);
      const [raised] = raisedChecks(cluster, ceph);
      const claim = {
        statement: status ? `is in ${status.string() ?? ''}` : 'is unhealthy',
        evidence: [raised?.evidence, status],
      };
      if (isHeld && status?.string() === 'HEALTH_OK' && downDaemons(cluster, ceph, RECOVERING).length === 0)
        yield* budgetsLeftBehind(failing, cluster, claim);
      else if (raised ?? isHeld)
        yield* explainCheck(failing, cluster, raised ?? RECOVERING, claim, raised !== undefined);
      else if (status?.string() !== 'HEALTH_OK')
        yield* linkToDaemons(failing, cluster, [RECOVERING, { ...RECOVERING, daemon: 'mon' }], claim);
      yield unknownHealth(failing, cluster, claim);
    },
  },
});

function isUnwell(cluster: Cluster, ceph: ObjectRef): boolean {
  const checks = raisedChecks(cluster, ceph).filter(({ isPassing }) => !isPassing);
  const changed = cluster.get(ceph)?.at('status.ceph.lastChanged');
  if (cephHealthOf(cluster, ceph)?.status.string() === 'HEALTH_ERR') return true;
  if (checks.length === 0 || changed?.isYoungerThan(areNodesInFlux(cluster) ? UPDATE_GRACE : START_GRACE)) return false;
  // During a rolling update some daemon is always down, but never the same one for long.
  const down = checks.flatMap((check) => downDaemons(cluster, ceph, check));
  const isSettling = ({ daemon }: (typeof down)[number]) => isKind(daemon, Kinds.Pod) && !isOverdue(cluster, daemon);
  return blocksIo(cluster, ceph) || down.length === 0 || !down.every(isSettling);
}

function downDaemons(cluster: Cluster, { namespace }: ObjectRef, { daemon: type }: CephCheck) {
  if (!type) return [];
  const pods = cephDaemons(cluster, namespace, type).flatMap((daemon) => {
    const [trouble] = troublesOf(daemon);
    return trouble && trouble.problem.state !== 'terminated' ? [{ daemon, evidence: trouble.evidence }] : [];
  });
  const workloads = cephDaemons(cluster, namespace, type, Kinds.Deployment)
    .filter((daemon) => ['failing', 'stopped'].includes(healthOf(cluster, daemon)))
    .map((daemon) => ({ daemon, evidence: [daemon.at('status')] }));
  return pods.length > 0 ? pods : workloads;
}

function* linkToDaemons(
  failing: Problem,
  cluster: Cluster,
  checks: readonly CephCheck[],
  claim: Claim,
): Iterable<Finding> {
  const down =
    checks.map((check) => downDaemons(cluster, failing.object, check)).find(({ length }) => length > 0) ?? [];
  for (const { daemon, evidence } of down) {
    const statement = `${claim.statement}, while ${daemon.name} is down`;
    yield because(failing, problem(daemon, 'failing'), {
      statement,
      evidence: [...claim.evidence, ...evidence],
      rank: 'product',
    });
  }
}

function* explainCheck(
  failing: Problem,
  cluster: Cluster,
  check: CephCheck,
  claim: Claim,
  isRaised: boolean,
): Iterable<Finding> {
  const ceph = failing.object;
  yield* linkToDaemons(failing, cluster, [check], claim);
  yield caution(failing, { avoid: check.daemon === 'osd' || check.daemon === 'mon' ? KEEP_REDUNDANCY : [] });
  const isDaemonUnseen = check.id.endsWith('-down');
  yield cause(failing, {
    id: `storage/ceph-${check.id}`,
    rank: 'product',
    confidence: isRaised && !isDaemonUnseen ? 'proven' : 'likely',
    title: check.title,
    statement: `${claim.statement}: ${check.title}`,
    evidence: claim.evidence,
    fix: [
      (check.isPassing ? readOnly : reversible)(check.remedy),
      readOnly(
        'Watch for HEALTH_OK. Rook then lifts its budgets, and a drain that waits goes on by itself.',
        kubectl('get', 'cephclusters', ...(ceph.namespace ? ['-n', ceph.namespace] : ['-A'])),
      ),
    ],
    collect: isRaised && !isDaemonUnseen ? [] : collectCeph(cluster, ceph),
  });
}

/** Only the operator removes them. */
function* budgetsLeftBehind(failing: Problem, cluster: Cluster, claim: Claim): Iterable<Finding> {
  const operator = ref(Kinds.Deployment, 'rook-ceph-operator', failing.object.namespace);
  if (!['failing', 'stopped'].includes(healthOf(cluster, operator))) return;
  const statement = `${claim.statement}, but its operator is down and does not lift the budgets`;
  yield because(failing, problem(operator, 'failing'), { ...claim, statement, rank: 'product' });
}

const collectCeph = (cluster: Cluster, { namespace }: ObjectRef) => [
  collectKinds(
    cluster,
    [Kinds.CephCluster],
    namespace,
    "The CephCluster's status lists every health check that is raised.",
  ),
  ...(namespace ? [collectNamespace(cluster, namespace, "Get Ceph's pods, and the operator's log.")] : []),
];

function unknownHealth(effect: Problem, cluster: Cluster, { statement, evidence }: Claim): Finding {
  return deadEnd(effect, {
    id: 'storage/ceph-unexplained',
    rank: 'product',
    title: 'the input does not show what is wrong with Ceph',
    statement,
    evidence,
    collect: collectCeph(cluster, effect.object),
  });
}
