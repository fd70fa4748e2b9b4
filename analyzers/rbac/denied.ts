import {
  because,
  cause,
  caution,
  counted,
  deadEnd,
  defineAnalyzer,
  disruptive,
  gap,
  isDefined,
  isKind,
  isSame,
  kubectl,
  nameOf,
  readOnly,
  remark,
  reversible,
  ruledOut,
  suspect,
  type Advice,
  type Claim,
  type Finding,
  type Problem,
} from '../../src/contract/index.ts';
import type { Access } from '../../src/kube/api-errors/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { answerTo } from '../../src/views/can-i.ts';
import { complaintSignatures } from '../../src/views/complaints.ts';
import { describeAccess } from '../../src/views/denials.ts';
import { managerOf } from '../../src/views/managers.ts';
import { USER } from '../../src/views/rbac.ts';
import { collectKinds } from '../advice/collect.ts';
import { restoreThrough, undoneBy } from '../advice/managers.ts';
import {
  askedForInVain,
  missingBinding,
  unboundRoles,
  wrongAccount,
  wrongNamespace,
  wrongScope,
} from './binding-misses.ts';
import { inquire, type Inquiry, type NearMiss } from './inquiry.ts';
import { canI, grantOnly } from './manifests.ts';
import { danglingBindings, missingRole, missingRule, notAggregated, wrongRoleRef } from './role-misses.ts';

/** From the reading that the objects force to the one that is merely left. */
const READINGS = [
  wrongNamespace,
  wrongRoleRef,
  notAggregated,
  missingRule('close'),
  wrongAccount,
  missingBinding,
  missingRole('akin'),
  askedForInVain,
  wrongScope,
  missingRule('any'),
  missingRole('any'),
];

export const denied = defineAnalyzer({
  id: 'rbac/denied',
  summary: 'A service account or user is denied access, because of one binding, role, subject, scope or rule.',
  description:
    'Evaluates the captured roles and bindings as the API server would, and names the nearest miss with the smallest change that grants what was denied. Denials that the captured RBAC now allows are history. Without roles and bindings the incident is unresolved.',
  signatures: complaintSignatures,

  explain: {
    *denied(refused, cluster) {
      if (!isKind(refused.object, Kinds.ServiceAccount, USER)) return;
      const inquiry = inquire(cluster, refused.object);
      const [first] = inquiry.accesses;
      const answer = first && answerTo(cluster, inquiry.user, first);
      if (answer) yield remark(refused, { statement: 'the API server confirms it', evidence: answer.evidence });
      yield caution(refused, { avoid: [TOO_MUCH, ...powerful(inquiry)] });

      const miss = first && nearestMiss(inquiry);
      if (miss) yield* blame(refused, inquiry, miss);
      else if (inquiry.isComplete) yield nothingGrants(refused, inquiry);
      else yield* notCollected(refused, inquiry);
    },
  },
});

function nearestMiss(inquiry: Inquiry): NearMiss | undefined {
  for (const read of READINGS) {
    const miss = read(inquiry);
    if (miss) return miss;
  }
  return undefined;
}

const TOO_MUCH = disruptive(
  'Do not bind the account to cluster-admin or add wildcards to its role. That hides the fault, and gives the whole cluster to whoever gets into its pods.',
);

const isPowerful = (access: Access) =>
  access.path === undefined &&
  (['*', 'bind', 'escalate', 'impersonate'].includes(access.verb) ||
    ['*', 'secrets', 'pods/exec', 'nodes/proxy', 'serviceaccounts/token'].includes(access.resource) ||
    (access.group === 'rbac.authorization.k8s.io' && !['get', 'list', 'watch'].includes(access.verb)));

const powerful = ({ accesses, principal }: Inquiry) =>
  accesses
    .filter(isPowerful)
    .slice(0, 1)
    .map((access) =>
      disruptive(
        `Do not let ${nameOf(principal)} ${describeAccess(access)} unless it is meant to: that right leads to others.`,
      ),
    );

/** "may not list pods cluster-wide, nor 2 other things". */
function refusal({ accesses: [first, ...rest], denials }: Inquiry): Claim {
  const others = rest.length > 0 ? ` (and ${counted(rest.length, 'more request')})` : '';
  return {
    statement: first ? `may not ${describeAccess(first)}${others}` : 'is denied access',
    evidence: denials.slice(0, 1).map(({ evidence }) => evidence),
  };
}

function verification({ accesses, user, workloads }: Inquiry): Advice[] {
  const restartable = workloads.filter((workload) => !isKind(workload, Kinds.Pod));
  return [
    ...accesses.slice(0, 1).map((access) => readOnly('Check that the answer is now yes.', canI(user, access))),
    ...restartable
      .slice(0, restartable.length === 1 ? 1 : 0)
      .map((workload) =>
        readOnly(
          'It retries by itself within minutes. Check that its log shows no new denial.',
          kubectl('logs', workload, '--tail=20'),
        ),
      ),
  ];
}

function collectRbac({ cluster, accesses, user, principal }: Inquiry): Advice[] {
  const namespaces = new Set([principal.namespace, ...accesses.map(({ namespace }) => namespace)].filter(isDefined));
  return [
    collectKinds(
      cluster,
      [Kinds.ClusterRole, Kinds.ClusterRoleBinding],
      undefined,
      'See which cluster-wide role or binding is at fault.',
    ),
    ...[...namespaces]
      .slice(0, 2)
      .map((namespace) =>
        collectKinds(
          cluster,
          [Kinds.Role, Kinds.RoleBinding],
          namespace,
          `See the roles and bindings of namespace ${namespace}.`,
        ),
      ),
    ...accesses.slice(0, 1).map((access) => readOnly('See whether it is still denied.', canI(user, access))),
  ];
}

function* blame(refused: Problem, inquiry: Inquiry, miss: NearMiss): Iterable<Finding> {
  const { cluster, principal, accesses, isComplete } = inquiry;
  const { root, link, sibling, repair, repaired, isSure, ...diagnosis } = miss;
  const confidence = isSure && isComplete ? 'proven' : 'likely';
  const { statement, evidence } = refusal(inquiry);
  yield because(refused, root, {
    statement: `${statement}; ${link.statement}`,
    evidence: [...evidence, ...link.evidence],
    confidence,
  });

  const manager = managerOf(cluster, root.object) ?? (sibling && managerOf(cluster, sibling));
  const rest = accesses.filter((access) => !repaired.includes(access));
  yield cause(root, {
    ...diagnosis,
    // It knows more than the general cause of anything missing.
    rank: 'product',
    confidence,
    fix: [
      ...(manager && root.state === 'missing' ? [restoreThrough(manager)] : []),
      ...repair,
      ...grantOnly(
        principal,
        rest,
        repaired.length > 0
          ? 'Grant what that leaves denied.'
          : 'Grant what was denied and no more, in a role of its own.',
      ),
      ...verification(inquiry),
    ],
    avoid: manager && !managerOf(cluster, root.object) ? [undoneBy(manager, root.object)] : [],
  });
  if (!isComplete) yield gap(root, ...collectRbac(inquiry));

  for (const { object, role } of danglingBindings(inquiry)) {
    if (isSame(role, root.object)) continue;
    yield ruledOut(refused, object, {
      statement: `refers to the missing ${nameOf(role)}, but ${nameOf(root.object)} fits the denial better`,
      evidence: [object.at('roleRef')],
    });
  }
}

function nothingGrants(refused: Problem, inquiry: Inquiry): Finding {
  const { principal, accesses, own } = inquiry;
  const { statement, evidence } = refusal(inquiry);
  const original = reversible(
    'If it worked before, its role and binding were deleted. Restore both from the release that is installed.',
  );
  return cause(refused, {
    id: 'rbac/nothing-grants',
    title: `no role lets ${nameOf(principal)} ${accesses[0] ? describeAccess(accesses[0]) : 'do it'}`,
    statement: `${statement}; ${own.length > 0 ? 'none of its roles comes close' : 'no binding names it'}`,
    evidence,
    fix: [
      original,
      ...grantOnly(principal, accesses, 'Otherwise grant what was denied and no more.'),
      ...verification(inquiry),
    ],
  });
}

function* notCollected(refused: Problem, inquiry: Inquiry): Iterable<Finding> {
  const { principal, accesses } = inquiry;
  const claim = refusal(inquiry);
  yield deadEnd(refused, {
    ...claim,
    id: 'rbac/denied',
    title: `${nameOf(principal)} ${accesses[0] ? `may not ${describeAccess(accesses[0])}` : 'is denied access'}`,
    statement: `${claim.statement}; the input does not show all its roles and bindings`,
    collect: collectRbac(inquiry),
  });
  for (const role of unboundRoles(inquiry))
    yield suspect(refused, role, { statement: 'looks made for it, and no binding to it was seen', evidence: [role] });
}
