import { ref, type Cluster, type Field, type KubeObject, type ObjectRef } from '../contract/index.ts';
import { Kinds } from '../kube/kinds.ts';

export interface Reference {
  readonly target: ObjectRef;
  readonly field: Field;
}

const MAX_DEPTH = 4;
/** What a controller needs in order to reach whatever it manages. */
const NEEDED = /secret|credential|identity|provider|auth|connection|account|cluster(Ref|Name)/i;
/** What it writes, and deletes as part of the clean-up. */
const PRODUCED = /^(write|publish|target|output|template|bootstrap|data|secretName$)/;

function targetOf(cluster: Cluster, owner: KubeObject, key: string, field: Field): ObjectRef | undefined {
  const name = field.string() ?? field.key('name').string();
  const stem = key.replace(/(Ref|Reference|Name)$/, '');
  const isSecret = /secret$/i.test(stem) || (/credentials?$/i.test(stem) && stem !== key);
  const written = field.key('kind').string() ?? (stem === key ? undefined : stem);
  const kind =
    isSecret && !field.key('kind').exists
      ? Kinds.Secret
      : written &&
        (cluster.resolveKind(`${written}.${owner.group}`) ??
          (field.key('kind').exists ? cluster.resolveKind(written) : undefined));
  if (!name || !kind) return undefined;
  const namespace = field.key('namespace').string() ?? owner.namespace;
  return kind.namespaced && !namespace ? undefined : ref(kind, name, kind.namespaced ? namespace : undefined);
}

function* referencesIn(cluster: Cluster, owner: KubeObject, parent: Field, depth: number): Generator<Reference> {
  for (const [key, field] of parent.entries()) {
    if (PRODUCED.test(key)) continue;
    const target = NEEDED.test(key) ? targetOf(cluster, owner, key, field) : undefined;
    if (target) yield { target, field };
    else if (depth < MAX_DEPTH) yield* referencesIn(cluster, owner, field, depth + 1);
  }
}

/** The credentials, provider settings and parents that an object's spec names and that are proven not to exist. */
export const lostReferencesOf = (cluster: Cluster, object: KubeObject): Reference[] =>
  [...referencesIn(cluster, object, object.at('spec'), 0)].filter(
    ({ target }) => cluster.lookup(target).status === 'absent',
  );
