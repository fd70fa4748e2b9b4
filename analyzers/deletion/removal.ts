import {
  isKind,
  nameOf,
  ref,
  type Claim,
  type Cluster,
  type GroupKind,
  type KubeObject,
  type ObjectRef,
} from '../../src/contract/index.ts';
import { knownFinalizer } from '../../src/kube/finalizers.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { applicationsOf, managedBy } from '../../src/views/argocd.ts';
import { RUNS_CONTROLLERS } from '../../src/views/controllers/names.ts';
import { productOf, type Hold } from '../../src/views/finalizers.ts';
import { view } from '../../src/views/view.ts';

/** Grounds for saying that a controller was removed. The statement stands alone. */
export interface Removal extends Claim {
  readonly workload?: ObjectRef;
}

function fromApplication(cluster: Cluster, object: KubeObject, product: string): Removal | undefined {
  for (const application of applicationsOf(cluster, object)) {
    for (const { object: workload, entry } of managedBy(application)) {
      if (!isKind(workload, Kinds.Deployment, Kinds.StatefulSet) || !RUNS_CONTROLLERS.test(workload.name)) continue;
      const { status } = cluster.lookup(workload);
      const isMissing =
        status === 'absent' || (status === 'unknown' && entry.at('health.status').string() === 'Missing');
      if (isMissing && `${workload.name} ${workload.namespace ?? ''} ${application.name}`.includes(product))
        return {
          workload,
          statement: `Application ${application.name} held ${nameOf(workload)} as well, and that went first`,
          evidence: [entry],
        };
    }
  }
  return undefined;
}

const DELETED = /^(?:deployment|statefulset)\.apps "([\w.-]{1,253})" deleted/;

const pastedDeletions = view((cluster) =>
  cluster.commands.flatMap(({ output }) =>
    (output?.tail ?? []).flatMap((line) => {
      const name = DELETED.exec(line.text)?.[1];
      return name && RUNS_CONTROLLERS.test(name) ? [{ name, line }] : [];
    }),
  ),
);

function fromCommands(cluster: Cluster, product: string): Removal | undefined {
  const found = pastedDeletions(cluster).find(({ name }) => name.includes(product));
  return found && { statement: `${found.name} was deleted first`, evidence: [found.line] };
}

function fromEmptyNamespace(cluster: Cluster, product: string): Removal | undefined {
  const namespace = `${product}-operator`;
  const proof = cluster.listing(Kinds.Deployment, namespace);
  const isEmptied = proof && cluster.list(Kinds.Deployment, namespace).length === 0;
  const isThere = cluster.get(ref(Kinds.Namespace, namespace)) ?? !cluster.listing(Kinds.Deployment);
  return isEmptied && isThere
    ? { statement: `namespace ${namespace} has no Deployment left`, evidence: proof.evidence }
    : undefined;
}

const NONE_FITS: Removal = {
  statement: 'no workload in any collected namespace looks like its controller',
  evidence: [],
};

/** An inspect archive has no list of namespaces. But nobody collects these two, except along with all the others. */
function seemsListedEverywhere(cluster: Cluster, kind: GroupKind): boolean {
  const namespaces = ['kube-public', 'kube-node-lease', ...cluster.list(Kinds.Namespace).map(({ name }) => name)];
  return namespaces.every((namespace) => cluster.listing(kind, namespace));
}

export function removalOf(cluster: Cluster, object: KubeObject, hold: Hold): Removal | undefined {
  const { workload, health, evidence } = hold.controller;
  if (health !== 'gone' && (health !== 'not-collected' || workload)) return undefined;
  const remover = hold.finalizer && knownFinalizer(hold.finalizer.name, object.kind)?.remover;
  if (remover?.mayBeHidden && !workload) return undefined;

  const product = productOf(object, hold.finalizer?.name);
  const trace =
    fromApplication(cluster, object, product) ?? fromCommands(cluster, product) ?? fromEmptyNamespace(cluster, product);
  if (trace) return trace;
  const kind = remover?.isStatefulSet ? Kinds.StatefulSet : Kinds.Deployment;
  if (health !== 'gone') return seemsListedEverywhere(cluster, kind) ? NONE_FITS : undefined;
  if (!workload) return { ...NONE_FITS, evidence };
  const presence = cluster.lookup(workload);
  const statement = workload.inferred
    ? 'its account is still there, but nothing runs as it'
    : `${nameOf(workload)} does not exist`;
  return { workload, statement, evidence: [...(presence.status === 'absent' ? presence.evidence : []), ...evidence] };
}
