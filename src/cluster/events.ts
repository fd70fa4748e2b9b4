import {
  cached,
  groupBy,
  isSame,
  qualifiedName,
  uniqueBy,
  ObjectMap,
  ref,
  type Evidence,
  type Field,
  type KubeEvent,
  type KubeObject,
  type Moment,
  type ObjectRef,
} from '../contract/index.ts';
import { groupOf, isMasked } from '../kube/names.ts';
import { Kinds } from '../kube/kinds.ts';
import type { KindResolver } from './kind-resolver.ts';

export const EVENT_KINDS = [Kinds.Event, { group: 'events.k8s.io', kind: 'Event' }];

const LAST_SEEN = ['series.lastObservedTime', 'lastTimestamp', 'deprecatedLastTimestamp', 'eventTime'];
const FIRST_SEEN = ['firstTimestamp', 'deprecatedFirstTimestamp', 'eventTime'];

/** Reads its fields only when asked: most events of a dump are about things that are fine. */
class LazyEvent implements KubeEvent {
  private lastSeen: Moment | undefined;

  constructor(
    readonly object: KubeObject,
    private readonly kinds: KindResolver,
  ) {}

  get about(): ObjectRef {
    const subject = this.subject;
    const kind = subject.key('kind').string() ?? '';
    const apiVersion = subject.key('apiVersion').string();
    const group = apiVersion ? groupOf(apiVersion) : this.kinds.resolve(kind)?.group;
    const isNamespaced = this.kinds.describe({ group, kind })?.namespaced;
    // Events about a node or another global object are filed under some namespace all the same.
    const namespace = subject.key('namespace').string() ?? (isNamespaced ? this.object.namespace : undefined);
    const about = ref({ group, kind }, this.subjectName, isNamespaced === false ? undefined : namespace);
    return isMasked(about.name) ? { ...about, inferred: true } : about;
  }

  get subjectName(): string {
    return this.subject.key('name').string() ?? '';
  }

  get container(): string | undefined {
    return /ontainers\{(.+)\}$/.exec(this.subject.key('fieldPath').string() ?? '')?.[1];
  }

  get isWarning(): boolean {
    return this.object.at('type').string() === 'Warning';
  }

  get reason(): string {
    return this.object.at('reason').string() ?? '';
  }

  get message(): string {
    return this.firstOf('message', 'note').string() ?? '';
  }

  get count(): number {
    return this.firstOf('series.count', 'count', 'deprecatedCount').number() ?? 1;
  }

  get first(): Moment {
    return this.firstOf(...FIRST_SEEN, ...LAST_SEEN, 'metadata.creationTimestamp');
  }

  time(): number | undefined {
    return this.last.time();
  }

  age(): number | undefined {
    return this.last.age();
  }

  isYoungerThan(milliseconds: number): boolean {
    return this.last.isYoungerThan(milliseconds);
  }

  cite(focus?: string): Evidence {
    const time = this.time();
    return {
      ...this.firstOf('message', 'note').cite(focus),
      ...(time !== undefined && { time: new Date(time).toISOString() }),
      ...(this.count > 1 && { count: this.count }),
    };
  }

  private get subject(): Field {
    return this.firstOf('involvedObject', 'regarding');
  }

  private get last(): Moment {
    return (this.lastSeen ??= this.firstOf(...LAST_SEEN, 'metadata.creationTimestamp'));
  }

  private firstOf(...paths: string[]): Field {
    for (const path of paths) {
      const field = this.object.at(path);
      if (field.exists) return field;
    }
    return this.object.at(paths[0] ?? '');
  }
}

/** Builds each index when it is first needed, so that the events of quiet namespaces are never read. */
export class EventIndex {
  private readonly byNamespace: Map<string | undefined, LazyEvent[]>;
  private readonly bySubject = new Map<string | undefined, Map<string, KubeEvent[]>>();
  private readonly answers = new ObjectMap<readonly KubeEvent[]>();
  private readonly filtered = new Map<string, readonly KubeEvent[]>();
  private byReason: Map<string, KubeEvent[]> | undefined;

  constructor(objects: readonly KubeObject[], kinds: KindResolver) {
    // Both API groups serve the same events under the same names.
    const isMixed = objects[0]?.group !== objects.at(-1)?.group;
    const distinct = isMixed ? uniqueBy(objects, qualifiedName) : objects;
    this.byNamespace = groupBy(
      distinct.map((object) => new LazyEvent(object, kinds)),
      ({ object }) => object.namespace,
    );
  }

  about(object: ObjectRef): readonly KubeEvent[] {
    return cached(this.answers, object, () => {
      // The API keeps an event in its subject's namespace. One about a global object may be anywhere.
      const namespaces = object.namespace ? new Set([object.namespace, 'default', undefined]) : this.byNamespace.keys();
      const named = [...namespaces].flatMap((namespace) => this.subjectsIn(namespace).get(object.name) ?? []);
      return oldestFirst(named.filter(({ about }) => isSame(about, object)));
    });
  }

  filter({ namespace, reason }: { namespace?: string; reason?: string }): readonly KubeEvent[] {
    return cached(this.filtered, JSON.stringify([namespace, reason]), () =>
      oldestFirst(this.select(namespace, reason)),
    );
  }

  private select(namespace: string | undefined, reason: string | undefined): KubeEvent[] {
    if (namespace !== undefined)
      return (this.byNamespace.get(namespace) ?? []).filter((event) => reason === undefined || event.reason === reason);
    const all = () => [...this.byNamespace.values()].flat();
    return reason === undefined
      ? all()
      : ((this.byReason ??= groupBy(all(), (event) => event.reason)).get(reason) ?? []);
  }

  /** By the subject's name alone, which is all that most events ever have read. */
  private subjectsIn(namespace: string | undefined): Map<string, KubeEvent[]> {
    return cached(this.bySubject, namespace, () =>
      groupBy(this.byNamespace.get(namespace) ?? [], (event) => event.subjectName),
    );
  }
}

function oldestFirst(events: readonly KubeEvent[]): KubeEvent[] {
  return events
    .map((event) => ({ event, age: event.age() ?? 0, time: event.time() ?? 0 }))
    .sort((a, b) => b.age - a.age || a.time - b.time)
    .map(({ event }) => event);
}
