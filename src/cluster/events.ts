import {
  append,
  objectKey,
  ref,
  type Evidence,
  type Field,
  type KubeEvent,
  type KubeObject,
  type Moment,
  type ObjectRef,
} from '../contract/index.ts';
import { groupOf } from '../kube/names.ts';
import { Kinds } from '../kube/kinds.ts';
import type { KindResolver } from './kind-resolver.ts';

export const EVENT_KINDS = [Kinds.Event, { group: 'events.k8s.io', kind: 'Event' }];

const LAST_SEEN = ['series.lastObservedTime', 'lastTimestamp', 'deprecatedLastTimestamp', 'eventTime'];
const FIRST_SEEN = ['firstTimestamp', 'deprecatedFirstTimestamp', 'eventTime'];

/** Reads its fields only when asked: most events of a dump are about things that are fine. */
class LazyEvent implements KubeEvent {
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
    return ref({ group, kind }, subject.key('name').string() ?? '', isNamespaced === false ? undefined : namespace);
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
    return this.firstOf(...LAST_SEEN, 'metadata.creationTimestamp');
  }

  private firstOf(...paths: string[]): Field {
    const path = paths.find((candidate) => this.object.at(candidate).exists);
    return this.object.at(path ?? paths[0] ?? '');
  }
}

export class EventIndex {
  private readonly all: KubeEvent[];
  private bySubject: Map<string, KubeEvent[]> | undefined;
  private byReason: Map<string, KubeEvent[]> | undefined;

  constructor(objects: readonly KubeObject[], kinds: KindResolver) {
    // Both API groups serve the same events under the same names.
    const distinct = new Map(objects.map((object) => [`${object.namespace ?? ''}/${object.name}`, object]));
    this.all = [...distinct.values()].map((object) => new LazyEvent(object, kinds));
  }

  about(object: ObjectRef): KubeEvent[] {
    this.bySubject ??= this.indexBy((event) => objectKey(event.about));
    return oldestFirst(this.bySubject.get(objectKey(object)) ?? []);
  }

  filter({ namespace, reason }: { namespace?: string; reason?: string }): KubeEvent[] {
    const events =
      reason === undefined ? this.all : (this.byReason ??= this.indexBy((event) => event.reason)).get(reason);
    return oldestFirst(
      (events ?? []).filter(({ object }) => namespace === undefined || object.namespace === namespace),
    );
  }

  private indexBy(keyOf: (event: KubeEvent) => string): Map<string, KubeEvent[]> {
    const index = new Map<string, KubeEvent[]>();
    for (const event of this.all) append(index, keyOf(event), event);
    return index;
  }
}

function oldestFirst(events: readonly KubeEvent[]): KubeEvent[] {
  return events
    .map((event) => ({ event, age: event.age() ?? 0, time: event.time() ?? 0 }))
    .sort((a, b) => b.age - a.age || a.time - b.time)
    .map(({ event }) => event);
}
