import {
  because,
  cause,
  deadEnd,
  irreversible,
  kubectl,
  listed,
  problem,
  readOnly,
  ref,
  reversible,
  type Claim,
  type Cluster,
  type Finding,
  type KubeEvent,
  type KubeObject,
  type Problem,
} from '../../src/contract/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { backUp, verify } from '../advice/change.ts';
import { collectLog } from '../advice/collect.ts';
import { whatIsDownBeneath } from './backends.ts';
import { causeFrom, classifyDriverError } from './driver-errors.ts';
import { classOf, driverOf, driverPart } from './drivers.ts';

const NO_PROVISIONER = 'kubernetes.io/no-provisioner';

export function* whyUnbound(failing: Problem, cluster: Cluster, claim: KubeObject): Iterable<Finding> {
  const events = cluster.eventsAbout(claim).toReversed();
  const name = claim.at('spec.storageClassName');
  const driver = driverOf(cluster, claim) ?? events.map(provisionerIn).find(Boolean);
  const className = name.string() ?? '';
  const presence = cluster.lookup(ref(Kinds.StorageClass, className));
  const notFound = events.find(({ message }) =>
    message.includes(`storageclass.storage.k8s.io "${className}" not found`),
  );
  const binding = events.find(({ reason }) => reason === 'FailedBinding' || reason === 'VolumeMismatch');

  if (className && (presence.status === 'absent' || (presence.status === 'unknown' && notFound)))
    yield* classMissing(failing, cluster, className, [notFound, name]);
  else if (claim.at('spec.volumeName').string() || driver === NO_PROVISIONER || name.string() === '')
    yield* noVolume(failing, cluster, claim, binding);
  else if (name.absent && !driver) yield noClass(failing, cluster, claim, binding);
  else if (driver) yield* notProvisioned(failing, cluster, claim, driver, events);
}

const provisionerIn = ({ message }: KubeEvent) => /external provisioner ['"]([\w./-]{1,253})['"]/.exec(message)?.[1];

function classesOnOffer(cluster: Cluster): string {
  const names = cluster.list(Kinds.StorageClass).map(({ name }) => name);
  return names.length > 0 ? ` The cluster has ${listed(names, 5)}.` : '';
}

function* classMissing(
  failing: Problem,
  cluster: Cluster,
  name: string,
  evidence: Claim['evidence'],
): Iterable<Finding> {
  const missing = problem(ref(Kinds.StorageClass, name), 'missing');
  const presence = cluster.lookup(missing.object);
  yield because(failing, missing, { statement: `is Pending, and asks for class ${name}`, evidence, rank: 'product' });
  yield cause(missing, {
    id: 'storage/class-missing',
    rank: 'product',
    confidence: presence.status === 'absent' && !evidence[0] ? presence.confidence : 'proven',
    title: `StorageClass ${name} does not exist`,
    statement: 'does not exist',
    evidence,
    fix: [
      backUp(failing.object),
      reversible(`Create class ${name}, and the claim binds by itself.${classesOnOffer(cluster)}`),
      reversible(
        'Or name another class where the claim comes from, and create the claim anew. It never had a volume, so no data is lost.',
      ),
      verify(failing.object, 'the claim is Bound'),
    ],
  });
}

function noClass(failing: Problem, cluster: Cluster, claim: KubeObject, event: KubeEvent | undefined): Finding {
  const hasDefault = cluster
    .list(Kinds.StorageClass)
    .some((one) => one.annotation('storageclass.kubernetes.io/is-default-class').string() === 'true');
  return cause(failing, {
    id: 'storage/no-default-class',
    subject: 'claims',
    confidence: event || cluster.listing(Kinds.StorageClass) ? 'proven' : 'likely',
    title: hasDefault
      ? 'it was created before there was a default StorageClass'
      : 'it names no StorageClass, and none is the default',
    statement: 'is Pending, and names no class',
    evidence: [event, claim.at('spec')],
    fix: [
      backUp(claim),
      reversible(
        hasDefault
          ? 'Create the claim anew. It never had a volume, so no data is lost.'
          : `Annotate one class with storageclass.kubernetes.io/is-default-class=true, or name one in the claim.${classesOnOffer(cluster)}`,
      ),
      verify(claim, 'the claim is Bound'),
    ],
  });
}

/** A claim that has to find a volume which somebody made by hand. */
function* noVolume(
  failing: Problem,
  cluster: Cluster,
  claim: KubeObject,
  event: KubeEvent | undefined,
): Iterable<Finding> {
  const wanted = claim.at('spec.volumeName');
  const named = ref(Kinds.PersistentVolume, wanted.string() ?? '');
  if (named.name && cluster.lookup(named).status === 'absent') {
    yield because(failing, problem(named, 'missing'), {
      statement: `is Pending, and asks for volume ${named.name}`,
      evidence: [wanted],
    });
    return;
  }
  const className = claim.at('spec.storageClassName').string() ?? '';
  const offered = cluster
    .list(Kinds.PersistentVolume)
    .filter((volume) =>
      named.name ? volume.name === named.name : (volume.at('spec.storageClassName').string() ?? '') === className,
    );
  const released = offered.find((volume) => volume.at('status.phase').string() === 'Released');
  const isAnyFree = offered.some((volume) => volume.at('status.phase').string() === 'Available');
  if (released && !isAnyFree) {
    yield* stillReserved(failing, claim, released);
    return;
  }
  yield cause(failing, {
    id: 'storage/no-matching-volume',
    subject: className || undefined,
    confidence: event || cluster.listing(Kinds.PersistentVolume) ? 'proven' : 'likely',
    title: isAnyFree
      ? 'no free volume matches it, and nothing provisions one'
      : 'no volume is free for it, and nothing provisions one',
    statement: 'is Pending, and needs a volume that was made beforehand',
    evidence: [event, classOf(cluster, claim)?.at('provisioner') ?? claim.at('spec')],
    fix: [
      readOnly("Compare the claim's class, size, access modes and selector with the volumes.", kubectl('get', 'pv')),
      reversible('Create a PersistentVolume that matches it.'),
      verify(claim, 'the claim is Bound'),
    ],
  });
}

function* stillReserved(failing: Problem, claim: KubeObject, volume: KubeObject): Iterable<Finding> {
  const holding = problem(volume, 'holding', 'claimRef');
  const isMeant =
    claim.at('spec.volumeName').string() === volume.name || volume.at('spec.claimRef.name').string() === claim.name;
  const statement = 'is Pending, and finds no free volume';
  yield because(failing, holding, {
    statement,
    evidence: [claim.at('status.phase')],
    confidence: isMeant ? 'proven' : 'likely',
  });
  yield cause(holding, {
    id: 'storage/volume-released',
    title: `volume ${volume.name} is still reserved for a claim that was deleted`,
    statement: 'is Released, and binds to no new claim',
    evidence: [volume.at('status.phase'), volume.at('spec.claimRef')],
    fix: [
      backUp(volume),
      reversible(
        `If claim ${claim.name} is to get the data that is on it, reserve the volume for that claim.`,
        kubectl(
          'patch',
          volume,
          '--type=merge',
          '-p',
          JSON.stringify({
            spec: { claimRef: { name: claim.name, namespace: claim.namespace, uid: null, resourceVersion: null } },
          }),
        ),
      ),
      verify(claim, 'the claim is Bound'),
    ],
    avoid: [irreversible('Do not change its reclaim policy to Delete: a Released volume is then erased at once.')],
  });
}

function* notProvisioned(
  failing: Problem,
  cluster: Cluster,
  claim: KubeObject,
  driver: string,
  events: readonly KubeEvent[],
): Iterable<Finding> {
  const failure = events.find(({ reason }) => reason === 'ProvisioningFailed');
  const evidence = [failure ?? events[0], claim.at('status.phase')];
  const statement = 'is Pending';
  yield* whatIsDownBeneath(failing, cluster, { driver, role: 'provisioner', statement, evidence });

  const error = failure && classifyDriverError(failure.message);
  const provisioner = driverPart(cluster, driver, 'provisioner');
  const subject = claim.at('spec.storageClassName').string();
  if (error) yield causeFrom(failing, error, { statement, evidence, subject }, verify(claim, 'the claim is Bound'));
  else if (provisioner) {
    yield deadEnd(failing, {
      id: 'storage/not-provisioned',
      rank: 'product',
      subject,
      title: `provisioner ${driver} does not create a volume for it`,
      statement,
      evidence,
      collect: [collectLog(provisioner.workload, "The provisioner's log gives the backend's answer.")],
    });
  } else if (!failure && !events.some(({ reason }) => reason === 'Provisioning'))
    yield* noProvisioner(failing, cluster, claim, driver, evidence);
}

/** On a managed cluster the provisioner may run out of sight, so this takes its silence as well. */
function* noProvisioner(
  failing: Problem,
  cluster: Cluster,
  claim: KubeObject,
  driver: string,
  evidence: Claim['evidence'],
): Iterable<Finding> {
  const isUnregistered = cluster.lookup(ref(Kinds.CSIDriver, driver)).status === 'absent';
  const isAsked = cluster.eventsAbout(claim).some(({ reason }) => reason === 'ExternalProvisioning');
  if (!isUnregistered && !(isAsked && (cluster.listing(Kinds.Deployment) ?? cluster.listing(Kinds.Pod)))) return;
  const storageClass = classOf(cluster, claim);
  const root = storageClass ? problem(storageClass, 'failing') : failing;
  if (storageClass)
    yield because(failing, root, {
      statement: 'is Pending, and no provisioner has taken it up',
      evidence,
      confidence: 'likely',
    });
  yield cause(root, {
    id: 'storage/provisioner-absent',
    subject: driver,
    confidence: 'likely',
    title: `provisioner ${driver} does not seem to be installed`,
    statement: `relies on provisioner ${driver}, which nothing in the input runs`,
    evidence: storageClass ? [storageClass.at('provisioner')] : evidence,
    fix: [
      readOnly('See which drivers are installed.', kubectl('get', 'csidrivers')),
      reversible(`Install ${driver}. If the name is mistyped, create the class anew with the right one.`),
      verify(claim, 'the claim is Bound'),
    ],
  });
}
