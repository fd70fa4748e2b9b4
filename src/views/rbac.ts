import {
  cached,
  append,
  isKind,
  objectKey,
  ref,
  type Cluster,
  type Field,
  type KubeObject,
  type ObjectRef,
  type Presence,
} from '../contract/index.ts';
import { Kinds } from '../kube/kinds.ts';
import {
  accountOf,
  appliesTo,
  identityOf,
  isAllowed,
  userNamedBy,
  type Access,
  type Grant,
  type PolicyRule,
  type Subject,
} from '../kube/rbac.ts';
import type { Truth } from '../kube/truth.ts';
import { podsOf } from './pods.ts';
import { selectorAt, selects } from './selectors.ts';
import { once, view } from './view.ts';

export interface Rule extends PolicyRule {
  readonly field: Field;
}

export interface Rules {
  readonly rules: readonly Rule[];
  readonly hidesRules: boolean;
}

export interface Binding extends Grant {
  readonly object: KubeObject;
  readonly subjects: readonly (Subject & { readonly field: Field })[];
  readonly rules: readonly Rule[];
  /** `undefined` when the binding's `roleRef` was not shown. */
  readonly role: ObjectRef | undefined;
  readonly rolePresence: Presence;
}

/** Stands for a person or a certificate, for which the API has no object. */
export const USER = { kind: 'User' };

/** The object whose `denied` state stands for this user. */
export function principalOf(user: string): ObjectRef {
  const account = accountOf(user);
  return account ? ref(Kinds.ServiceAccount, account.name, account.namespace) : ref(USER, user);
}

/** The service account that a pod or workload runs as, if that was shown. */
export function accountUsedBy(cluster: Cluster, workload: ObjectRef): ObjectRef | undefined {
  const template = cluster.get(workload)?.at(isKind(workload, Kinds.Pod) ? 'spec' : 'spec.template.spec');
  const spec =
    template?.key('serviceAccountName').unknown === false ? template : podsOf(cluster, workload)[0]?.at('spec');
  const field = spec?.key('serviceAccountName');
  const name = field?.absent ? 'default' : field?.string();
  return name ? ref(Kinds.ServiceAccount, name, workload.namespace) : undefined;
}

function readRule(field: Field): Rule | undefined {
  const [verbs, apiGroups, resources, resourceNames, nonResourceURLs] = [
    'verbs',
    'apiGroups',
    'resources',
    'resourceNames',
    'nonResourceURLs',
  ].map((key) => field.key(key).strings());
  if (!verbs || !(resources ?? nonResourceURLs) || (resources?.length && !(apiGroups && resourceNames)))
    return undefined;
  return {
    verbs,
    apiGroups: apiGroups ?? [],
    resources: resources ?? [],
    resourceNames: resourceNames ?? [],
    nonResourceURLs: nonResourceURLs ?? [],
    field,
  };
}

export function rulesAt(list: Field): Rules {
  const read = list.items().map(readRule);
  const rules = read.filter((rule) => rule !== undefined);
  return { rules, hidesRules: rules.length < read.length || !(list.closed || list.absent) };
}

/** Those that the authorizer sees: an aggregated role's have already been filled in by a controller. */
export const rulesOf = once((role: KubeObject): Rules => rulesAt(role.at('rules')));

/** Whether the rules of `source` are copied into the aggregated ClusterRole `target`. */
export function aggregates(target: KubeObject, source: KubeObject): boolean {
  return target
    .at('aggregationRule.clusterRoleSelectors')
    .items()
    .some((field) => selects(selectorAt(field) ?? [], source));
}

function readBinding(cluster: Cluster, object: KubeObject): Binding {
  const [kind, name] = ['kind', 'name'].map((key) => object.at('roleRef').key(key).string());
  const isLocal = kind === 'Role';
  const role =
    kind && name
      ? ref(isLocal ? Kinds.Role : Kinds.ClusterRole, name, isLocal ? object.namespace : undefined)
      : undefined;
  const rolePresence: Presence = role ? cluster.lookup(role) : { status: 'unknown' };
  const list = object.at('subjects');
  return {
    object,
    namespace: object.namespace,
    role,
    rolePresence,
    subjects: list.items().map((field) => ({
      kind: field.key('kind').string() ?? '',
      name: field.key('name').string() ?? '',
      namespace: field.key('namespace').string(),
      field,
    })),
    hidesSubjects: !(list.closed || list.absent),
    ...(rolePresence.status === 'present'
      ? rulesOf(rolePresence.object)
      : { rules: [], hidesRules: rolePresence.status === 'unknown' }),
  };
}

/** Every binding that was seen, ClusterRoleBindings first. */
export const bindingsOf = view((cluster): readonly Binding[] =>
  [Kinds.ClusterRoleBinding, Kinds.RoleBinding]
    .flatMap((kind) => cluster.list(kind))
    .map((object) => readBinding(cluster, object)),
);

const bindingsByRole = view((cluster) => {
  const index = new Map<string, Binding[]>();
  for (const binding of bindingsOf(cluster)) if (binding.role) append(index, objectKey(binding.role), binding);
  return index;
});

export const bindingsTo = (cluster: Cluster, role: ObjectRef): readonly Binding[] =>
  bindingsByRole(cluster).get(objectKey(role)) ?? [];

/** Whether the input lists every binding that could allow this. */
const listsBindingsFor = (cluster: Cluster, { namespace }: Access): boolean =>
  Boolean(cluster.listing(Kinds.ClusterRoleBinding) && (!namespace || cluster.listing(Kinds.RoleBinding, namespace)));

const grantsByUser = view(() => new Map<string, readonly Binding[]>());

/** Whether the captured roles and bindings allow this. */
export function mayDo(cluster: Cluster, user: string, access: Access): Truth {
  const identity = identityOf(user);
  const grants = cached(grantsByUser(cluster), user, () =>
    bindingsOf(cluster).filter((one) => appliesTo(one, identity) !== false),
  );
  return isAllowed(grants, identity, access, !listsBindingsFor(cluster, access));
}

/** Whether a binding names this very user, and not merely one of its groups. */
export const isBoundBy = ({ subjects, namespace }: Binding, user: string): boolean =>
  subjects.some((subject) => userNamedBy(subject, namespace) === user);
