import {
  append,
  cached,
  compareText,
  groupBy,
  isDefined,
  isKind,
  kindKey,
  listed,
  objectKey,
  ObjectMap,
  ref,
  type CaptureTime,
  type Cluster,
  type GroupKind,
  type KindInfo,
  type KubeEvent,
  type KubeObject,
  type Log,
  type LogMatch,
  type ObjectRef,
  type PastedCommand,
  type Presence,
  type Product,
  type Proof,
  type Signature,
} from '../contract/index.ts';
import { Kinds } from '../kube/kinds.ts';
import { timeFromContent, timeFromStamps } from './capture-time.ts';
import { Clock } from './clock.ts';
import { EVENT_KINDS, EventIndex } from './events.ts';
import type { KindResolver } from './kind-resolver.ts';
import { Listings } from './listings.ts';
import { remarksOnUnread } from './unread-commands.ts';
import { KeptLog } from './logs.ts';
import { byRecency, MergedObject } from './merged-object.ts';
import type { LogRecord, Observation, Records } from './records.ts';

const byName = (a: ObjectRef, b: ObjectRef) =>
  compareText(a.namespace ?? '', b.namespace ?? '') || compareText(a.name, b.name);

const byFile = (a: LogRecord, b: LogRecord) =>
  a.source.input - b.source.input ||
  compareText(a.source.path, b.source.path) ||
  a.scanned.firstLine - b.scanned.firstLine;

/** The indexes behind `Cluster`. */
export class ClusterModel implements Cluster {
  readonly cli: 'oc' | 'kubectl';
  readonly commands: readonly PastedCommand[];
  readonly logs: readonly KeptLog[];
  readonly listings: Listings;
  private readonly clock = new Clock();
  private readonly objects = new ObjectMap<MergedObject>();
  private readonly vanished = new Map<string, Proof & { lastSeen: KubeObject }>();
  private readonly byKind = new Map<string, MergedObject[]>();
  private readonly byNamespace = new Map<string, MergedObject[]>();
  private readonly byPath = new Map<string, KubeObject[]>();
  private readonly logsByOwner: Map<string, Log[]>;
  private readonly matchesBySignature: Map<string, LogMatch[]>;
  private eventIndex: EventIndex | undefined;

  constructor(
    readonly name: string,
    readonly records: Records,
    private readonly resolver: KindResolver,
    readonly products: readonly Product[],
  ) {
    this.listings = new Listings(records.listings, records.absences);
    this.indexObjects();

    const logs = new Map(records.logs.toSorted(byFile).map((record) => [record, new KeptLog(record, this.clock)]));
    this.logs = [...logs.values()];
    this.logsByOwner = groupBy(this.logs, ({ origin: { pod = '', namespace, workload } }) =>
      objectKey(pod || !workload ? ref(Kinds.Pod, pod, namespace) : workload),
    );
    this.matchesBySignature = groupBy(
      this.logs.flatMap((log) => log.matches),
      (match) => match.signature,
    );
    this.commands = records.commands.map(({ argv, text, evidence, output }) => ({
      argv,
      text,
      output: output && logs.get(output),
      cite: (focus) => evidence.cite(focus),
    }));

    this.cli = records.cli ?? (this.kinds().some(({ group }) => group.endsWith('.openshift.io')) ? 'oc' : 'kubectl');
    this.clock.now = timeFromStamps(records.stamps) ?? timeFromContent(this);
  }

  get now(): CaptureTime | undefined {
    return this.clock.now;
  }

  get remarks(): string[] {
    const files = this.records.logs
      .filter(({ scanned }) => scanned.overflowed.length > 0)
      .map(({ source }) => source.path);
    const overflow = `Only the latest of the many different errors were kept from ${listed(files.sort(), 1)}.`;
    return [...(files.length > 0 ? [overflow] : []), ...remarksOnUnread(this.records.commands)];
  }

  get(object: ObjectRef): MergedObject | undefined {
    return this.objects.get(object);
  }

  lookup(wanted: ObjectRef): Presence {
    const object = this.get(wanted);
    if (object) return { status: 'present', object };
    const proof = this.vanished.get(objectKey(wanted)) ?? this.listings.absence(wanted);
    return proof ? { status: 'absent', ...proof } : { status: 'unknown' };
  }

  list(kind: GroupKind, namespace?: string): readonly MergedObject[] {
    return (namespace ? this.byNamespace.get(`${kindKey(kind)}/${namespace}`) : this.byKind.get(kindKey(kind))) ?? [];
  }

  listing(kind: GroupKind, namespace?: string): Proof | undefined {
    return this.listings.completeness(kind, namespace);
  }

  covers(kind: GroupKind): boolean {
    return (
      this.list(kind).length > 0 ||
      [...this.gone(), ...this.listings.all.map((one) => one.kind)].some((one) => isKind(one, kind))
    );
  }

  having(path: string): readonly KubeObject[] {
    const others = () => this.kinds().filter((kind) => !isKind(kind, ...EVENT_KINDS));
    return cached(this.byPath, path, () =>
      others().flatMap((kind) => this.list(kind).filter((object) => object.at(path).exists)),
    );
  }

  isDescribed(object: ObjectRef): boolean {
    return this.get(object)?.observations.some(({ isDescribed }) => isDescribed) ?? false;
  }

  gone(): KubeObject[] {
    return [...this.vanished.values()]
      .map(({ lastSeen }) => lastSeen)
      .sort((a, b) => byName(a, b) || compareText(kindKey(a), kindKey(b)));
  }

  kinds(): KindInfo[] {
    return [...this.byKind]
      .sort(([a], [b]) => compareText(a, b))
      .map(([, [first]]) => first && this.resolver.describe(first))
      .filter(isDefined);
  }

  resolveKind(resource: string): KindInfo | undefined {
    return this.resolver.resolve(resource);
  }

  unserved(resource: string): Proof | undefined {
    const [plural = '', ...rest] = resource.split('.');
    const group = rest.join('.');
    const kind = this.resolver.ofPlural(group, plural);
    if (kind && this.list(kind).length > 0) return undefined;
    const refusal = this.records.unserved.find(
      (other) =>
        other.resource === resource || other.resource === plural || (kind && this.resolveKind(other.resource) === kind),
    );
    if (refusal) return { confidence: 'proven', evidence: [refusal.evidence] };
    const answers = this.records.discovery.filter((answer) => answer.covers(group));
    const isServed = answers.some(({ kinds }) =>
      kinds.some((other) => other.group === group && other.plural === plural),
    );
    return answers[0] && !isServed
      ? { confidence: 'proven', evidence: [answers[0].evidence].filter(isDefined) }
      : undefined;
  }

  eventsAbout(object: ObjectRef): readonly KubeEvent[] {
    return this.allEvents.about(object);
  }

  events(filter: { namespace?: string; reason?: string } = {}): readonly KubeEvent[] {
    return this.allEvents.filter(filter);
  }

  logsOf(object: ObjectRef): readonly Log[] {
    return this.logsByOwner.get(objectKey(object)) ?? [];
  }

  matches(signature: Signature): readonly LogMatch[] {
    return this.matchesBySignature.get(signature.id) ?? [];
  }

  private get allEvents(): EventIndex {
    return (this.eventIndex ??= new EventIndex(
      EVENT_KINDS.flatMap((kind) => this.list(kind)),
      this.resolver,
    ));
  }

  private indexObjects(): void {
    const sightings = new ObjectMap<Observation[]>();
    for (const observation of this.records.observations) append(sightings, observation.object, observation);
    for (const seen of sightings.values()) {
      const observations = (seen.length > 1 ? byRecency(seen) : seen) as [Observation, ...Observation[]];
      const object = new MergedObject(observations, this.clock);
      const proof = this.listings.disappearance(observations[0]);
      if (proof) this.vanished.set(objectKey(object), { ...proof, lastSeen: object });
      else this.objects.set(object, object);
    }
    for (const [kind, objects] of groupBy(this.objects.values(), kindKey)) {
      this.byKind.set(kind, objects.sort(byName));
      for (const [namespace, own] of groupBy(objects, (object) => object.namespace))
        if (namespace) this.byNamespace.set(`${kind}/${namespace}`, own);
    }
  }
}
