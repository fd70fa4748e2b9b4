import type { Log, LogMatch, Signature } from './logs.ts';
import type { Citable, KubeEvent, KubeObject } from './objects.ts';
import type { Product } from './product.ts';
import type { GroupKind } from './refs.ts';
import type { Certainty, ObjectRef } from './report.ts';

export interface KindInfo extends GroupKind {
  readonly group: string;
  readonly plural: string;
  readonly namespaced: boolean;
  readonly shortNames?: readonly string[];
  readonly table?: KindTable;
}

/** What `kubectl get` prints of a custom kind, beyond READY, STATUS, PHASE and the like, which are read for any. */
export interface KindTable {
  /** Headers that, all together, only this kind prints: `READY,SECRET`. They tell a table that has no command. */
  readonly marker?: string;
  /** The JSONPath of each header, as in the CRD's `additionalPrinterColumns`. */
  readonly columns?: Readonly<Record<string, string>>;
}

/** Grounds for saying that something is not there. A folder of per-object files is `likely` at most. */
export interface Proof {
  readonly confidence: Certainty;
  /** May be empty: a folder has no line to quote. */
  readonly evidence: readonly Citable[];
}

export type Presence =
  | { readonly status: 'present'; readonly object: KubeObject }
  | ({ readonly status: 'absent'; readonly lastSeen?: KubeObject } & Proof)
  | { readonly status: 'unknown' };

export interface CaptureTime {
  /** Milliseconds since the epoch. */
  readonly time: number;
  /** False when this is merely the newest timestamp in the input, and the capture may be much later. */
  readonly known: boolean;
}

/** A command that somebody ran, in pasted text. Citing it quotes the command line. */
export interface PastedCommand extends Citable {
  /** The first command of the pipeline, with an alias such as `k` resolved to `kubectl`. */
  readonly argv: readonly string[];
  /** The whole line after the prompt. */
  readonly text: string;
  /** What it printed, unless that was read as objects. */
  readonly output?: Log;
}

/** One captured cluster: read-only, and the same whatever format it came in. Lists are ordered by namespace and name. */
export interface Cluster {
  /** Unique within a report. */
  readonly name: string;
  readonly now: CaptureTime | undefined;
  /** The client that the customer uses. */
  readonly cli: 'oc' | 'kubectl';
  /** In the order they were run. */
  readonly commands: readonly PastedCommand[];
  /** What is known of particular products, whether or not the cluster runs them. */
  readonly products: readonly Product[];

  get(object: ObjectRef): KubeObject | undefined;
  /** Like `get`, but tells "absent" from "not collected". */
  lookup(object: ObjectRef): Presence;
  /** The objects that were seen, which need not be all that there are: see `listing`. */
  list(kind: GroupKind, namespace?: string): readonly KubeObject[];
  /** Proof that `list` with the same arguments leaves nothing out. */
  listing(kind: GroupKind, namespace?: string): Proof | undefined;
  /** Whether any object of this kind was seen, or a listing of it anywhere, even an empty one. */
  covers(kind: GroupKind): boolean;
  /** Objects of any kind but events with a value at this path. */
  having(path: string): readonly KubeObject[];
  /** Whether a person picked this object out, by pasting its description or a part of that. */
  isDescribed(object: ObjectRef): boolean;
  /** Objects as they were last seen, before pasted text went on to show that they are gone. */
  gone(): readonly KubeObject[];

  /** The kinds of which at least one object was seen. */
  kinds(): readonly KindInfo[];
  /** Understands what kubectl does (`deploy`, `Pod`, `kialis.kiali.io`), from built-in kinds, CRDs and discovery. */
  resolveKind(resource: string): KindInfo | undefined;
  /** Proof, from discovery or a client's error, that the API does not serve `plural.group`. */
  unserved(resource: string): Proof | undefined;

  /** Oldest first. */
  eventsAbout(object: ObjectRef): readonly KubeEvent[];
  /** Oldest first. Reading every event is slow on a large cluster, so prefer `eventsAbout`. */
  events(filter?: { namespace?: string; reason?: string }): readonly KubeEvent[];

  readonly logs: readonly Log[];
  /** The logs of a pod, or those that were asked for by this workload's name. */
  logsOf(object: ObjectRef): readonly Log[];
  matches(signature: Signature): readonly LogMatch[];
}
