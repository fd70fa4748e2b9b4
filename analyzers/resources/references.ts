import {
  ref,
  type Cluster,
  type Field,
  type GroupKind,
  type KubeObject,
  type ObjectRef,
} from '../../src/contract/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { groupOf } from '../../src/kube/names.ts';
import { controllerOf } from '../../src/views/controllers/index.ts';

/** A place in a spec that names another object. */
export interface Reference {
  readonly name: string;
  readonly namespace: string | undefined;
  /** `undefined` when neither the reference nor its key tells the kind. */
  readonly target: ObjectRef | undefined;
  readonly key: string;
  readonly field: Field;
}

const MAX_DEPTH = 6;
/** These hold whole manifests or chart values, whose names are not references of this object. */
const EMBEDDED = /^(values|template|podTemplate|resources|manifests?|patches)$/;

/** `issuerRef` means an Issuer, `tlsSecretName` a Secret, and `dependsOn` another of the same kind. */
function kindImpliedBy(cluster: Cluster, key: string, from: KubeObject): GroupKind | undefined {
  if (key === 'dependsOn') return { group: from.group, kind: from.kind };
  const stem = key.replace(/(Key)?(Refs?|Reference|Name)$/, '');
  if (/secret$/i.test(stem)) return Kinds.Secret;
  if (/configMap$/i.test(stem)) return Kinds.ConfigMap;
  if (stem === key) return undefined;
  return cluster.resolveKind(`${stem}.${from.group}`) ?? (/[A-Z]/.test(stem) ? cluster.resolveKind(stem) : undefined);
}

function readReference(cluster: Cluster, from: KubeObject, key: string, field: Field): Reference | undefined {
  const text = (name: string) => field.key(name).string();
  const name = field.string() ?? text('name');
  if (!name || (field.string() !== undefined && !/(Name|Ref|Secret)$/.test(key))) return undefined;
  const [written, apiVersion] = [text('kind'), text('apiVersion')];
  const group = text('group') ?? text('apiGroup') ?? (apiVersion && groupOf(apiVersion));
  const kind = written
    ? (cluster.resolveKind(`${written}.${group ?? from.group}`) ??
      (group ? undefined : cluster.resolveKind(written)) ?? { group: group ?? from.group, kind: written })
    : kindImpliedBy(cluster, key, from);
  const isGlobal =
    kind &&
    ('namespaced' in kind ? kind.namespaced === false : kind.kind.startsWith('Cluster') && kind.kind !== 'Cluster');
  const namespace = text('namespace');
  const isLocal = kind && 'namespaced' in kind && kind.namespaced === true;
  // What a cluster-scoped resource names without a namespace is looked for beside its controller.
  const home = isGlobal
    ? undefined
    : (namespace ?? from.namespace ?? (isLocal ? controllerOf(cluster, from).workload?.namespace : undefined));
  return { name, namespace, key, field, target: kind && (home || !isLocal) ? ref(kind, name, home) : undefined };
}

const known = new WeakMap<KubeObject, readonly Reference[]>();

/** What the spec of a custom resource refers to, by the conventions that most APIs follow. */
export function referencesOf(cluster: Cluster, object: KubeObject): readonly Reference[] {
  function* walk(key: string, field: Field, depth: number): Iterable<Reference> {
    if (depth > MAX_DEPTH || EMBEDDED.test(key)) return;
    const reference = depth > 0 ? readReference(cluster, object, key, field) : undefined;
    if (reference) yield reference;
    for (const item of field.items()) yield* walk(key, item, depth + 1);
    for (const [inner, value] of field.entries()) yield* walk(inner, value, depth + 1);
  }
  const references = known.get(object) ?? [...walk('spec', object.at('spec'), 0)];
  known.set(object, references);
  return references;
}
