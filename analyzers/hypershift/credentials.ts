import {
  because,
  cause,
  defineAnalyzer,
  focusOn,
  nameOf,
  problem,
  reversible,
  type Citable,
  type Cluster,
  type Finding,
  type ObjectRef,
  type Problem,
  type Signature,
} from '../../src/contract/index.ts';
import { reportsOn } from '../../src/views/clean-up.ts';
import { infraClusterOf, isInfraCluster, isInfraMachine } from '../../src/views/cluster-api.ts';
import { complaintSignatures, complaintsOf } from '../../src/views/complaints.ts';
import { holdsOn } from '../../src/views/finalizers.ts';
import { hostedClusterIn } from '../../src/views/hypershift.ts';
import { isCurrent } from '../../src/views/logs.ts';
import { lostReferencesOf } from '../../src/views/lost-references.ts';
import { verifyGone } from '../advice/finalizers.ts';
import { backUp, verify } from '../advice/change.ts';
import { invalidIdentityOf } from './identity.ts';
import { clusterSubject, releaseByHand, saveMachines } from './instances.ts';

/** How clouds say that they do not accept an identity, or that it may not do this. */
const CODES = [
  'WebIdentityErr',
  'InvalidIdentityToken',
  'UnauthorizedOperation',
  'AccessDenied',
  'AuthFailure',
  'ExpiredToken',
  'InvalidClientTokenId',
  'AuthorizationFailed',
  'InvalidAuthenticationToken',
  'invalid_client',
  'invalid_grant',
  'googleapi: Error 403: Required',
  'Credential authentication failed',
  'Authentication failed',
  'incorrect user name or password',
];
const REFUSAL = new RegExp(`${CODES.join('|')}|AADSTS\\d{4,8}|\\bUnauthorized\\b|provide credentials`);

const cloudRefuses: Signature = {
  id: 'hypershift/cloud-refuses',
  literals: CODES,
  pattern: {
    exec: (text) => ({ groups: { name: /\bname"?[:=] ?"([\w.-]{1,253})"/.exec(text)?.[1] } }),
  },
};

interface Refusal {
  readonly code: string;
  readonly evidence: Citable;
}

/** The cloud's refusal of the provider's credentials, from an object's status, its events or the provider's log. */
export function refusalOf(cluster: Cluster, target: ObjectRef): Refusal | undefined {
  const reports = holdsOn(cluster, target).flatMap((hold) => reportsOn(cluster, target, hold));
  const logged = cluster
    .matches(cloudRefuses)
    .filter((match) => match.captures.name === target.name && isCurrent(match))
    .map(({ last }) => last)
    .filter(({ text }) => text.includes(target.namespace ?? ''));
  for (const report of [...complaintsOf(cluster, problem(target, 'failing')), ...reports, ...logged]) {
    const [code] = REFUSAL.exec(report.text) ?? [];
    if (code) return { code, evidence: focusOn(report, code) };
  }
  return undefined;
}

export const cloudCredentials = defineAnalyzer({
  id: 'hypershift/credentials',
  summary: "The cloud refuses the provider's credentials, or they were deleted first.",
  description:
    'Reads the errors of AWS, Azure, GCP, OpenStack and vSphere about an infrastructure machine or cluster, the ' +
    "HostedCluster's identity conditions, and the identity that the infrastructure cluster refers to.",
  signatures: [cloudRefuses, ...complaintSignatures],
  explain: { 'deletion-stuck': explain, failing: explain },
});

function* explain(trouble: Problem, cluster: Cluster): Generator<Finding> {
  const { object } = trouble;
  if (!isInfraMachine(object) && !isInfraCluster(object)) return;
  const infraCluster = cluster.get((isInfraMachine(object) && infraClusterOf(cluster, object)) || object);
  for (const { target, field } of infraCluster ? lostReferencesOf(cluster, infraCluster).slice(0, 1) : [])
    yield because(trouble, problem(target, 'missing'), {
      statement: `its provider needs ${nameOf(target)} to reach the cloud`,
      evidence: [field],
      confidence: 'likely',
      rank: 'product',
    });

  const hosted = hostedClusterIn(cluster, object.namespace);
  const identity = invalidIdentityOf(hosted && cluster.get(hosted));
  const refusal = refusalOf(cluster, object);
  if (!refusal && !identity) return;
  const repair = reversible(
    "Repair the provider's identity: its secret or role, that role's permissions and, for a web identity, the OIDC provider and its documents. The provider then retries by itself.",
  );
  yield cause(trouble, {
    id: 'hypershift/credentials-refused',
    subject: clusterSubject(cluster, object),
    rank: refusal ? 'product' : 'fallback',
    title: "the cloud refuses the provider's credentials",
    statement: refusal
      ? `its provider's calls to the cloud are refused (${refusal.code})`
      : "its cluster's cloud identity is not valid",
    evidence: [refusal?.evidence, identity],
    fix:
      trouble.state === 'failing'
        ? [repair, verify(object, 'it becomes ready')]
        : isInfraMachine(object)
          ? [saveMachines(object), repair, ...releaseByHand(cluster, object)]
          : [backUp(object), repair, verifyGone(object)],
  });
}
