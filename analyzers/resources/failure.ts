import { isKind, type Citable, type GroupKind, type KubeObject, type Moment } from '../../src/contract/index.ts';
import { Kinds, SIDE_DATA } from '../../src/kube/kinds.ts';
import { isBadCondition } from '../../src/kube/polarity.ts';
import { ownComplaintsOf } from '../../src/views/complaints.ts';
import { conditionOf, currentConditionsOf, readCondition, type Condition } from '../../src/views/conditions.ts';
import { isCustom } from '../../src/views/controllers/index.ts';
import { INTENDED, isResting } from './resting.ts';

/** Other domains know what the conditions of these mean, and which of them are only advice. */
const SPOKEN_FOR_GROUPS =
  /^((config|operator|controlplane\.operator|machineconfiguration|machine|hypershift|tuned|route|apps|image|imageregistry\.operator|samples\.operator)\.openshift\.io|(packages\.)?operators\.coreos\.com|operator\.tigera\.io|(crd\.)?projectcalico\.org|([a-z]+\.)?cluster\.x-k8s\.io)$/;
const SPOKEN_FOR_KINDS = [Kinds.Application, Kinds.CephCluster, { group: 'longhorn.io', kind: 'Volume' }];

/** Whether all that is known of a kind is what it says of itself. */
export const isGeneric = (kind: GroupKind): boolean =>
  isCustom(kind) &&
  kind.group !== SIDE_DATA &&
  !SPOKEN_FOR_GROUPS.test(kind.group ?? '') &&
  !isKind(kind, ...SPOKEN_FOR_KINDS);

/** What a custom resource says is wrong with it. */
export interface Failure {
  /** `Ready=False (IssuerNotFound)`. */
  readonly summary: string;
  /** Tells failures of one kind apart, without any name. */
  readonly key: string;
  readonly message: string;
  readonly evidence: Citable;
  readonly since: Moment;
  /** Something else says that it serves all the same. */
  readonly stillServes: boolean;
  /** It says that it is on its way, not that something went wrong. */
  readonly isWaiting: boolean;
  /** It shows no more than a phase such as `Pending`: enough to follow from an owner, too little to raise. */
  readonly isFaint?: boolean;
  /** It was written for an earlier version of the spec. */
  readonly isStale: boolean;
}

/** The conditions that sum up the rest, the most telling first. */
const VERDICTS = ['Ready', 'Available', 'Healthy', 'Succeeded', 'Programmed', 'Accepted'];
const UPKEEP =
  /^(Synced|Reconciled|ReconcileComplete|ReconcileSuccess|Degraded|Stalled|Failed|Failing|Failure|Error|ResolvedRefs|ContinuousArchiving)$/;
const UNDER_WAY =
  /Pending|Waiting|Progress|Creating|Provisioning|Initiali[sz]|Installing|Reconciling|Starting|Updating|Upgrading|Deploying|Issuing|Running/i;
const BAD_PHASE =
  /^(\w*(Failed|Failure|Error)|Err[A-Z]\w*|Errored|Degraded|Unavailable|Unhealthy|Faulted|Not ?Ready|Invalid|Broken|Failed\w*|Offline|Red)$/i;
const GOOD_PHASE =
  /^(Ready|Running|Available|Healthy|Active|Succeeded|Completed|Deployed|Bound|Established|Provisioned)$/i;
const READY_FLAGS = ['status.ready', 'status.readyToUse'];
const ERRORS = ['status.error', 'status.errorMessage', 'status.failureMessage'];
const PHASES = [
  'status.phase',
  'status.state',
  'status.status',
  'status.health',
  'status.printableStatus',
  'status.operationalStatus',
];

const counts = ({ reason, field }: Condition) => !INTENDED.test(reason) && field.key('severity').string() !== 'Info';

/** The Gateway API keeps a list of conditions for each parent of a route, and each listener of a gateway. */
const PARTS = ['status.parents', 'status.listeners'];

const generationOf = ({ field }: Condition) => field.key('observedGeneration').number();

/** Some controllers never take a condition back, and a newer release may have stopped writing one. */
function isLeftOver(condition: Condition, all: readonly Condition[]): boolean {
  const isOutage = /^(Error|Failed)$/.test(condition.type);
  const [time = Infinity, generation = Infinity] = [condition.since.time(), generationOf(condition)];
  return all.some(
    (other) =>
      other.holds &&
      /^(ready|programmed)$/i.test(other.type) &&
      ((generationOf(other) ?? 0) > generation || (isOutage && (other.since.time() ?? 0) > time)),
  );
}

function conditionsFor(object: KubeObject): Condition[] {
  const own = currentConditionsOf(object);
  const parts = PARTS.flatMap((path) => object.at(path).items());
  return [
    ...own.filter((condition) => !isLeftOver(condition, own)),
    ...parts.flatMap((part) => part.key('conditions').items().map(readCondition)),
  ];
}

function fromConditions(object: KubeObject, isPhaseGood: boolean): Failure | undefined {
  const conditions = conditionsFor(object);
  const verdict = VERDICTS.flatMap((type) => conditions.filter((one) => one.type === type))[0];
  if (verdict && !counts(verdict)) return undefined;
  const bad = conditions.filter((condition) => isBadCondition(condition) && counts(condition));
  const isUndecided = verdict?.status === 'Unknown' && verdict.reason !== '';
  const telling =
    bad.find((one) => one === verdict) ??
    bad.find(({ type }) => UPKEEP.test(type) || VERDICTS.includes(type)) ??
    // The other conditions of something that calls itself ready are about options that it does without.
    (verdict?.holds || isPhaseGood
      ? undefined
      : bad.find(({ holds, reason }) => holds !== false || /Fail|Err|Invalid|NotFound|Missing/.test(reason))) ??
    (isUndecided ? verdict : undefined);
  if (!telling) return undefined;

  const { type, status = 'True', reason, since } = telling;
  const explained = telling.message ? telling : (bad.find(({ message }) => message) ?? telling);
  const [seen, wanted] = [generationOf(telling), object.at('metadata.generation').number()];
  return {
    summary: `${type}=${status}${/^\w{1,60}$/.test(reason) ? ` (${reason})` : ''}`,
    key: /^\w{1,60}$/.test(reason) ? `${type}/${reason}` : `${type}/${object.name}`,
    message: explained.message,
    evidence: explained,
    since: since.age() === undefined ? object.at('metadata.creationTimestamp') : since,
    stillServes: telling !== verdict && (verdict?.holds === true || isPhaseGood),
    isWaiting: status === 'Unknown' || (UNDER_WAY.test(reason) && !/Fail|Err|Exceeded/.test(reason)),
    // An offer that no controller has taken up harms only what asks for it.
    isFaint: status === 'Unknown' && object.kind.endsWith('Class'),
    isStale: seen !== undefined && wanted !== undefined && seen < wanted,
  };
}

function fromPhase(object: KubeObject): Failure | undefined {
  const complaint = ownComplaintsOf(object).find(({ text }) => text !== '');
  const isBlocked = ownComplaintsOf(object).some(({ errors }) => errors.length > 0);
  const phase = PHASES.map((path) => object.at(path)).find((field) => {
    const text = field.string()?.slice(0, 60) ?? '';
    return BAD_PHASE.test(text) || (/^\w+$/.test(text) && UNDER_WAY.test(text) && !GOOD_PHASE.test(text));
  });
  const isFlagged = READY_FLAGS.some((path) => object.at(path).boolean() === false);
  const evidence = complaint ?? phase;
  const name = phase?.string() ?? (isFlagged ? 'ready=false' : undefined);
  if (!evidence || !name || (conditionOf(object, 'Ready')?.holds && !BAD_PHASE.test(name))) return undefined;
  const isFaint = !BAD_PHASE.test(name) && !isBlocked && !(isFlagged && ERRORS.some((path) => object.at(path).exists));
  return {
    summary: name,
    key: `${name}/${object.name}`,
    message: complaint?.text ?? '',
    evidence,
    since: object.at('metadata.creationTimestamp'),
    stillServes: /degraded/i.test(name),
    isWaiting: isFaint,
    isFaint,
    isStale: false,
  };
}

/** With no grace period. `undefined` for a resource that works, that is off on purpose, or that says nothing. */
export function failureOf(object: KubeObject): Failure | undefined {
  if (!object.at('status').exists || isResting(object)) return undefined;
  const phases = PHASES.map((path) => object.at(path).string() ?? '');
  if (phases.some((phase) => INTENDED.test(phase) || phase === 'Succeeded')) return undefined;
  return (
    fromConditions(
      object,
      phases.some((phase) => GOOD_PHASE.test(phase)),
    ) ?? fromPhase(object)
  );
}

const ENDS = ['completionTime', 'completionTimestamp', 'finishedAt', 'stoppedAt', 'endTime'];

/** A backup, build, revision or pipeline run is a record of one attempt, and stays failed for good. */
export function endOfRun(object: KubeObject): Moment | undefined {
  const end = ENDS.map((key) => object.at('status').key(key)).find(({ exists }) => exists);
  return (
    end ??
    (/(Backup|Restore|Run|Build|Workflow|Migration|Order|Request|Job|Revision|Operation)$/.test(object.kind)
      ? object.at('metadata.creationTimestamp')
      : undefined)
  );
}
