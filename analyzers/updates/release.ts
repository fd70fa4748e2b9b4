import {
  because,
  cause,
  command,
  defineAnalyzer,
  disruptive,
  problem,
  readOnly,
  reversible,
  symptom,
  type Advice,
  type Cluster,
  type Problem,
} from '../../src/contract/index.ts';
import { MINUTE } from '../../src/kube/durations.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { conditionOf, type Condition } from '../../src/views/conditions.ts';
import { poolDegradedCondition } from '../../src/views/machine-config.ts';
import { kubeletSkews, operatorsBlockingUpgrade } from '../../src/views/upgrades.ts';

/** Time to download and verify a release. */
const GRACE = 10 * MINUTE;

interface Refusal {
  readonly id: string;
  readonly pattern: RegExp;
  readonly title: string;
  readonly fix: Advice;
}

/** The first that matches wins, and the last matches anything. */
const REFUSALS: readonly Refusal[] = [
  {
    id: 'updates/release-not-verified',
    pattern: /cannot be verified|unable to verify/,
    title: "the release's signature cannot be verified",
    fix: reversible(
      'Apply the signature ConfigMap that oc-mirror wrote for this release, or let the cluster reach the signature store. Name the release by digest.',
    ),
  },
  {
    id: 'updates/admin-ack-required',
    pattern: /AdminAckRequired/,
    title: 'an administrator has to acknowledge what the next release removes',
    fix: reversible(
      'Move clients off what the message names. Then copy the key from ConfigMap openshift-config-managed/admin-gates into openshift-config/admin-acks, set to "true".',
    ),
  },
  {
    id: 'updates/overrides-set',
    pattern: /ClusterVersionOverridesSet|ownership via cluster version overrides/,
    title: 'spec.overrides leaves part of the cluster unmanaged',
    fix: disruptive(
      "Find out why each entry of the ClusterVersion's spec.overrides is there, then remove it. The operator reverts those objects.",
    ),
  },
  {
    id: 'updates/precondition-failed',
    pattern: /Precondition/,
    title: 'a precondition of the upgrade is not met',
    fix: reversible('Resolve what the message names. The upgrade then starts by itself.'),
  },
  {
    id: 'updates/release-not-retrieved',
    pattern: /^/,
    title: 'the release image cannot be loaded',
    fix: reversible(
      'Make sure that the image is the one meant, that it is in the mirror if there is one, and that the nodes may pull it.',
    ),
  },
];

export const releaseRefused = defineAnalyzer({
  id: 'updates/release',
  summary: 'An upgrade was asked for and does not start, because the release is not accepted.',
  description:
    'Reads ReleaseAccepted=False: an unverified signature, an image that cannot be pulled, a missing acknowledgement, ' +
    'overrides, or an operator that is not Upgradeable. Quiet for the first ten minutes.',

  *run(cluster) {
    for (const version of cluster.list(Kinds.ClusterVersion)) {
      const accepted = conditionOf(version, 'ReleaseAccepted');
      if (accepted?.holds !== false || accepted.since.isYoungerThan(GRACE)) continue;
      const refused = problem(version, 'update-stuck');
      const claim = { statement: 'does not accept the release that was asked for', evidence: [accepted] };
      yield symptom(refused, {
        title: 'The cluster upgrade does not start',
        severity: 'major',
        since: accepted.since,
        ...claim,
      });

      const refusal = REFUSALS.find(({ pattern }) => pattern.test(`${accepted.reason} ${accepted.message}`));
      const blockers = refusal?.id === 'updates/precondition-failed' ? operatorsBlockingUpgrade(cluster) : [];
      const avoid = [
        disruptive('Do not use oc adm upgrade --force: it skips the signature check and every precondition.'),
      ];
      const check = readOnly('Check that the upgrade has started.', command('oc', 'adm', 'upgrade'));
      if (refusal) yield cause(refused, { ...refusal, ...claim, fix: [refusal.fix, check], avoid });
      for (const { operator, condition } of blockers) {
        const blocking = problem(operator, 'holding', 'upgrade');
        yield because(refused, blocking, claim);
        for (const deeper of behind(cluster, condition))
          yield because(blocking, deeper, { statement: 'is not Upgradeable', evidence: [condition] });
        yield cause(blocking, {
          id: 'updates/operator-not-upgradeable',
          title: `operator ${operator.name} forbids the next minor upgrade`,
          statement: 'is not Upgradeable',
          evidence: [condition],
          fix: [
            reversible("Do what the operator's Upgradeable condition asks for. The upgrade then starts by itself."),
            check,
          ],
          avoid,
        });
      }
    }
  },
});

/** The reasons for Upgradeable=False that are faults of other objects. */
function behind(cluster: Cluster, { reason }: Condition): Problem[] {
  if (reason.includes('DegradedPool'))
    return cluster
      .list(Kinds.MachineConfigPool)
      .filter(poolDegradedCondition)
      .map((pool) => problem(pool, 'update-stuck'));
  if (!reason.includes('KubeletMinorVersion')) return [];
  return kubeletSkews(cluster)
    .filter(({ lag }) => lag !== 0)
    .map(({ node }) => problem(node, 'unsupported'));
}
