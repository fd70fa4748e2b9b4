import type { Observation } from '../../cluster/index.ts';
import { isKind, objectKey, ref, type ObjectRef } from '../../contract/index.ts';
import { Kinds } from '../../kube/kinds.ts';
import type { Site } from '../intake.ts';

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
const NAME = /^[a-z\d][a-z\d.-]{0,62}$/;

/** A value that stays the same for a cluster's whole life, and that no other cluster has. */
interface Mark {
  readonly name: string;
  readonly object: ObjectRef;
  readonly path: readonly string[];
  /** Rules out what a redaction tool has put in its place. */
  readonly form: RegExp;
}

const MARKS: readonly Mark[] = [
  { name: 'id', object: ref(Kinds.ClusterVersion, 'version'), path: ['spec', 'clusterID'], form: UUID },
  { name: 'name', object: ref(Kinds.Infrastructure, 'cluster'), path: ['status', 'infrastructureName'], form: NAME },
  { name: 'kube-system', object: ref(Kinds.Namespace, 'kube-system'), path: ['metadata', 'uid'], form: UUID },
  { name: 'api', object: ref(Kinds.Service, 'kubernetes', 'default'), path: ['metadata', 'uid'], form: UUID },
];
const MARKED_KINDS = new Set(MARKS.map(({ object }) => object.kind));

/** Node labels and annotations in which a platform names the cluster. */
const NAMING_KEYS = ['alpha.eksctl.io/cluster-name', 'cluster.x-k8s.io/cluster-name', 'minikube.k8s.io/name'];

/** What some files show of which cluster they tell of. */
export class Identity {
  private readonly marks = new Map<string, string>();
  private readonly nodes = new Map<string, Observation>();
  private hasAllNodes = false;

  static of({ records }: Site): Identity {
    const identity = new Identity();
    for (const observation of records.observations) identity.learn(observation);
    // A `NodeList` from the API, as against some nodes that somebody saved.
    identity.hasAllNodes = identity.nodes.size > 0 && records.listings.some(({ kind }) => isKind(kind, Kinds.Node));
    return identity;
  }

  get isBlank(): boolean {
    return this.marks.size === 0 && !this.hasAllNodes;
  }

  get name(): string | undefined {
    const [node] = [...this.nodes].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, observation]) => observation);
    const named = NAMING_KEYS.flatMap((key) =>
      ['labels', 'annotations'].map((section) => textAt(node, ['metadata', section, key], NAME)),
    );
    return this.marks.get('name') ?? named.find(Boolean);
  }

  /** Whether both are the same cluster, or `undefined` if nothing tells. */
  isSameAs(other: Identity): boolean | undefined {
    const shared = [...this.marks].filter(([name]) => other.marks.has(name));
    if (shared.length > 0) return shared.some(([name, value]) => other.marks.get(name) === value);
    if (!this.hasAllNodes || !other.hasAllNodes) return undefined;
    return [...this.nodes.keys()].some((name) => other.nodes.has(name)) ? undefined : false;
  }

  absorb(other: Identity): void {
    for (const [name, value] of other.marks) if (!this.marks.has(name)) this.marks.set(name, value);
    for (const [name, node] of other.nodes) this.nodes.set(name, node);
    this.hasAllNodes ||= other.hasAllNodes;
  }

  private learn(observation: Observation): void {
    const { object } = observation;
    if (isKind(object, Kinds.Node)) this.nodes.set(object.name, observation);
    if (!MARKED_KINDS.has(object.kind)) return;
    const mark = MARKS.find((candidate) => objectKey(candidate.object) === objectKey(object));
    const value = mark && textAt(observation, mark.path, mark.form);
    if (mark && value) this.marks.set(mark.name, value);
  }
}

function textAt(observation: Observation | undefined, path: readonly string[], form: RegExp): string | undefined {
  const value = path.reduce((shown, key) => shown?.child(key), observation?.shown)?.value;
  return typeof value === 'string' && form.test(value) ? value : undefined;
}
