import {
  isDefined,
  isSame,
  kubectl,
  listed,
  nameOf,
  problem,
  ref,
  reversible,
  type KubeObject,
  type ObjectRef,
} from '../../src/contract/index.ts';
import type { Access } from '../../src/kube/api-errors/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { reaches, shortfallOf, type RulePart } from '../../src/kube/rbac.ts';
import { describeAccess } from '../../src/views/denials.ts';
import { aggregates, bindingsTo, rulesOf, type Binding, type Rule } from '../../src/views/rbac.ts';
import { selectorAt } from '../../src/views/selectors.ts';
import { backUp } from '../advice/change.ts';
import { unboundRoles } from './binding-misses.ts';
import {
  bindingKindFor,
  isBuiltIn,
  isMost,
  isSideRole,
  kinshipOf,
  permittedBy,
  type Inquiry,
  type NearMiss,
} from './inquiry.ts';
import { addTo, bindingManifest, create, roleManifest, rulesFor } from './manifests.ts';

const within = (binding: Binding, { accesses }: Inquiry) => accesses.filter((access) => reaches(binding, access));

const isNamedByServer = (role: ObjectRef, { denials }: Inquiry) =>
  denials.some(({ missingRoles }) => missingRoles.some(({ kind, name }) => kind === role.kind && name === role.name));

/** The user's bindings that reach the requests and lead nowhere, the one most like the user first. */
export function danglingBindings(inquiry: Inquiry): (Binding & { role: ObjectRef })[] {
  return inquiry.own
    .flatMap((binding) => {
      const { role, rolePresence: presence } = binding;
      if (!role || presence.status === 'present' || !isMost(within(binding, inquiry), inquiry)) return [];
      const isAbsent = presence.status === 'absent' && (presence.confidence === 'proven' || inquiry.isComplete);
      return isAbsent || isNamedByServer(role, inquiry) ? [{ ...binding, role }] : [];
    })
    .sort((a, b) => kinshipOf(b.role, inquiry) - kinshipOf(a.role, inquiry));
}

/** A binding leads nowhere, while a role that would do stands unused. */
export function wrongRoleRef(inquiry: Inquiry): NearMiss | undefined {
  const { principal, accesses } = inquiry;
  const binding = danglingBindings(inquiry).find(
    ({ role }) => kinshipOf(role, inquiry) > 0 && !isSideRole(role, inquiry),
  );
  const meant = binding && unboundRoles(inquiry)[0];
  if (!binding || !meant) return undefined;
  const namespace = meant.namespace ?? binding.namespace;
  const replacement = ref(bindingKindFor(namespace), `${binding.object.name}-corrected`, namespace);
  return {
    id: 'rbac/wrong-role-reference',
    root: problem(binding.object, 'misconfigured'),
    title: `${nameOf(binding.object)} refers to a role that does not exist`,
    link: { statement: `is not bound to ${nameOf(meant)}, which would allow it`, evidence: [meant] },
    statement: `refers to ${nameOf(binding.role)}, which does not exist, instead of ${nameOf(meant)}`,
    evidence: [binding.object.at('roleRef')],
    isSure: !rulesOf(meant).hidesRules,
    repair: [
      reversible(
        'A roleRef cannot be edited. Create a binding to the right role, and remove the old one once this works.',
        create(bindingManifest(replacement, meant, principal)),
      ),
    ],
    repaired: permittedBy(rulesOf(meant), accesses).filter((access) => !namespace || namespace === access.namespace),
  };
}

function absentRole(inquiry: Inquiry, role: ObjectRef, binding?: Binding): NearMiss {
  const presence = inquiry.cluster.lookup(role);
  const repaired = binding ? within(binding, inquiry) : [];
  const isShared = bindingsTo(inquiry.cluster, role).flatMap(({ subjects }) => subjects).length > 1;
  const standIn = reversible(
    'If the original cannot be had, create the role with what has been denied so far. More denials may follow.',
    create(roleManifest(role, repaired)),
  );
  const canStandIn = binding && !isShared && !isBuiltIn(role);
  return {
    id: 'rbac/role-missing',
    root: problem(role, 'missing'),
    title: `${nameOf(role)}, to which it is bound, does not exist`,
    link: {
      statement: `is bound to ${nameOf(role)}${binding ? ` by ${nameOf(binding.object)}` : ''}`,
      evidence: [binding?.object.at('roleRef')],
    },
    statement: 'does not exist',
    evidence: [...(presence.status === 'absent' ? presence.evidence : []), binding?.object.at('roleRef')],
    isSure: binding !== undefined && kinshipOf(role, inquiry) > 0,
    sibling: binding?.object,
    repair: [
      reversible(`Restore ${nameOf(role)} from the release that is installed, not from a newer or older one.`),
      ...(canStandIn ? [standIn] : []),
    ],
    repaired: canStandIn ? repaired : [],
  };
}

/** The server names every dangling binding of a user, so one that does not look like its own may be a bystander. */
export const missingRole =
  (wanted: 'akin' | 'any') =>
  (inquiry: Inquiry): NearMiss | undefined => {
    const fits = (role: ObjectRef) => !isSideRole(role, inquiry) && (wanted === 'any' || kinshipOf(role, inquiry) > 0);
    const binding = danglingBindings(inquiry).find(({ role }) => fits(role));
    if (binding) return absentRole(inquiry, binding.role, binding);
    const named = inquiry.denials.flatMap(({ access, missingRoles }) =>
      missingRoles.map(({ kind, name }) => ref(Kinds[kind], name, kind === 'Role' ? access.namespace : undefined)),
    );
    const role = named.find((one) => kinshipOf(one, inquiry) > 0 && fits(one) && !inquiry.cluster.get(one));
    return role && !inquiry.isComplete ? absentRole(inquiry, role) : undefined;
  };

/** From a rule that all but allows it to one that has only the API group in common. */
const DISTANCES: Partial<Record<RulePart, number>> = { name: 0, verb: 1, group: 2, resource: 3 };
const FAR = 4;

function closestRule(rules: readonly Rule[], access: Access): { rule?: Rule; part?: RulePart; distance: number } {
  const near = rules.flatMap((rule) => {
    const [part, other] = shortfallOf(rule, access);
    return part && !other ? [{ rule, part, distance: DISTANCES[part] ?? FAR }] : [];
  });
  return near.sort((a, b) => a.distance - b.distance)[0] ?? { distance: FAR };
}

function lackOf(access: Access, part: RulePart | undefined): string {
  if (access.path !== undefined || !part || part === 'resource') return `has no rule to ${describeAccess(access)}`;
  if (part === 'verb') return `has a rule for ${access.resource} that lacks the verb ${access.verb}`;
  if (part === 'group')
    return `lists ${access.resource} under another API group than ${access.group || 'the core group'}`;
  return access.name
    ? `lets it ${access.verb} only certain ${access.resource}, and ${access.name} is not among them`
    : `limits ${access.resource} to certain names, which can never allow a ${access.verb} without one`;
}

/** The user's own role is bound as it should be and falls short: by a verb, name or group if `close`, else by a whole rule. */
export const missingRule =
  (wanted: 'close' | 'any') =>
  (inquiry: Inquiry): NearMiss | undefined => {
    const ranked = inquiry.own.flatMap((binding) => {
      const role = binding.rolePresence.status === 'present' ? binding.rolePresence.object : undefined;
      const accesses = within(binding, inquiry);
      if (!role || binding.hidesRules || !isMost(accesses, inquiry)) return [];
      const kinship = kinshipOf(role, inquiry);
      if (isSideRole(role, inquiry) || (isBuiltIn(role, role) && kinship < 2)) return [];
      const nearest = accesses.map((access) => ({ access, ...closestRule(binding.rules, access) }));
      return [{ role, accesses, kinship, nearest, distance: Math.max(...nearest.map(({ distance }) => distance)) }];
    });
    const [best, second] = ranked.sort((a, b) => a.distance - b.distance || b.kinship - a.kinship);
    const [first] = best?.nearest ?? [];
    if (!best || !first) return undefined;
    const isClose = best.distance < (DISTANCES.resource ?? FAR);
    if (!isClose && (wanted === 'close' || !(inquiry.isComplete || best.kinship === 2))) return undefined;

    const { role, accesses } = best;
    const isAggregated = role.at('aggregationRule').exists;
    const holders = bindingsTo(inquiry.cluster, role).flatMap(({ subjects }) => subjects);
    // An edit would be overwritten, or would hand the same right to others.
    const canEdit = !isAggregated && holders.length === 1 && !isBuiltIn(role, role);
    const patch = addTo(role, 'rules', rulesFor(accesses), rulesOf(role).rules.length === 0);
    return {
      id: 'rbac/rule-missing',
      root: problem(role, 'misconfigured'),
      title: `${nameOf(role)} does not let it ${describeAccess(first.access)}`,
      link: {
        statement: `gets its rights from ${nameOf(role)}`,
        evidence: [bindingsTo(inquiry.cluster, role)[0]?.object],
      },
      statement: listed([...new Set(best.nearest.map(({ access, part }) => lackOf(access, part)))], 2),
      evidence: [first.rule?.field ?? role],
      isSure: isClose || (best.kinship > 0 && !second),
      repair: canEdit ? [backUp(role), reversible('Add what was denied to the role.', patch)] : [],
      repaired: canEdit ? accesses : [],
    };
  };

/** An aggregated role gets its rules from roles with a label, and the one that has these rules lacks it. */
export function notAggregated(inquiry: Inquiry): NearMiss | undefined {
  return inquiry.own
    .flatMap(({ rolePresence: presence }) => (presence.status === 'present' ? presence.object : []))
    .filter((role) => role.at('aggregationRule').exists)
    .map((role) => unlabelledSource(inquiry, role))
    .find(isDefined);
}

function unlabelledSource(inquiry: Inquiry, target: KubeObject): NearMiss | undefined {
  const { cluster, accesses } = inquiry;
  const selectors = target.at('aggregationRule.clusterRoleSelectors').items();
  const labels = (selectors[0] && selectorAt(selectors[0])) ?? [];
  const source = cluster.list(Kinds.ClusterRole).find(
    (role) =>
      !isSame(role, target) &&
      !isBuiltIn(role, role) &&
      bindingsTo(cluster, role).length === 0 &&
      !aggregates(target, role) &&
      (kinshipOf(role, inquiry) > 0 ||
        role.name.includes('aggregat') ||
        role
          .at('metadata.labels')
          .entries()
          .some(([key]) => key.includes('aggregat'))) &&
      !/\b(editor|viewer|admin|edit|view)\b/.test(role.name) &&
      isMost(permittedBy(rulesOf(role), accesses), inquiry),
  );
  if (!source || labels.length === 0 || labels.some(({ operator }) => operator !== 'In')) return undefined;
  const pairs = labels.map(({ key, values }) => `${key}=${values[0] ?? ''}`);
  return {
    id: 'rbac/not-aggregated',
    root: problem(source, 'misconfigured'),
    title: `${nameOf(source)} lacks the label that would add it to ${target.name}`,
    link: { statement: `gets its rights from ${nameOf(target)}, which gathers them by label`, evidence: selectors },
    statement: `would allow it, but is not labelled ${listed(pairs)}`,
    evidence: [source.at('metadata.labels')],
    isSure: kinshipOf(source, inquiry) > 0,
    repair: [
      backUp(source),
      reversible('Label the role, so that its rules are gathered.', kubectl('label', '--overwrite', source, ...pairs)),
    ],
    repaired: permittedBy(rulesOf(source), accesses),
  };
}
