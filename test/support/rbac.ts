import { Kinds } from '../../src/kube/kinds.ts';
import { complete, log } from './dump.ts';
import { crashing, deployment, object } from './objects.ts';

/** `rule('get list', 'jobs.batch')`. */
export function rule(verbs, resource, rest = {}) {
  const [plural, ...group] = resource.split('.');
  return { apiGroups: [group.join('.')], resources: [plural], verbs: verbs.split(' '), ...rest };
}

/** A Role if `path` has a namespace, and else a ClusterRole. The same goes for `binding`. */
export const role = (path, rules, ...changes) =>
  object(path.includes('/') ? Kinds.Role : Kinds.ClusterRole, path, { rules }, ...changes);

export function binding(path, rolePath, accounts, ...changes) {
  const roleRef = {
    apiGroup: Kinds.Role.group,
    kind: rolePath.includes('/') ? 'Role' : 'ClusterRole',
    name: rolePath.split('/').at(-1),
  };
  const subjects = accounts.map((account) => {
    const [namespace, name] = account.split('/');
    return { kind: 'ServiceAccount', name, namespace };
  });
  return object(
    path.includes('/') ? Kinds.RoleBinding : Kinds.ClusterRoleBinding,
    path,
    { roleRef, subjects },
    ...changes,
  );
}

export const ALL_RBAC = [Kinds.ClusterRole, Kinds.ClusterRoleBinding, Kinds.Role, Kinds.RoleBinding].map((kind) =>
  complete(kind),
);

/** The API server's words for `forbidden('ops/mover', 'list', 'jobs.batch')`. */
export function forbidden(account, verb, resource, { namespace = '', name = '' } = {}) {
  const [plural, ...group] = resource.split('.');
  const scope = namespace ? `in the namespace "${namespace}"` : 'at the cluster scope';
  const user = `system:serviceaccount:${account.replace('/', ':')}`;
  return `${resource}${name && ` "${name}"`} is forbidden: User "${user}" cannot ${verb} resource "${plural}" in API group "${group.join('.')}" ${scope}`;
}

/** A Deployment with one pod that runs as the account of the same name, and writes these lines. */
export function controller(path, lines, podChanges: object = {}, ...changes) {
  const { all, pods } = deployment(
    path,
    [{ spec: { serviceAccountName: path.split('/')[1] }, ...podChanges }],
    ...changes,
  );
  return [all, lines.length > 0 && log(pods[0], lines)];
}

export const crashedController = (path, lines, ...changes) => controller(path, lines, crashing(), ...changes);

export const repeated = (line, count = 12) => Array.from({ length: count }, () => line);
