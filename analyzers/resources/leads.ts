import {
  isKind,
  problemKey,
  uniqueBy,
  type Certainty,
  type Cluster,
  type Problem,
  type State,
} from '../../src/contract/index.ts';
import type { ApiError } from '../../src/kube/api-errors/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { wasKilledForMemory } from '../../src/views/call-failures.ts';
import { isRoutine } from '../../src/views/api-errors.ts';
import { complaintsOf, type Complaint } from '../../src/views/complaints.ts';
import { WEBHOOK_CONFIGURATIONS } from '../../src/views/gates.ts';
import { isWorkload } from '../../src/views/owners.ts';
import { troublesOf } from '../../src/views/pod-troubles.ts';
import { podsOf } from '../../src/views/pods.ts';
import { view } from '../../src/views/view.ts';
import { bearingOnDeath, bearingOnWait } from './bearing.ts';
import { isGeneric } from './failure.ts';
import { targetOf, type Target } from './targets.ts';

/** An API error that bears on a problem. */
export interface Lead {
  readonly complaint: Complaint;
  readonly error: ApiError;
  readonly confidence: Certainty;
  readonly target: Target | undefined;
}

const HAS_RUN: readonly State[] = ['crashing', 'terminated', 'not-ready'];
const COMPLAINS: readonly State[] = [
  ...HAS_RUN,
  'failing',
  'deletion-stuck',
  'cannot-start',
  'cannot-create-pods',
  'out-of-sync',
];
/** Their messages describe the way to a server, which their own analyzers follow. */
const ONLY_RELAYS = [Kinds.Node, Kinds.Service, Kinds.APIService, ...WEBHOOK_CONFIGURATIONS];

function hasOwnComplaints(cluster: Cluster, { object, state, detail }: Problem): boolean {
  if (state === 'failing' && detail) return false;
  if (!COMPLAINS.includes(state) || isKind(object, ...ONLY_RELAYS)) return false;
  const isDoor = state === 'failing' && (isKind(object, Kinds.Pod) || isWorkload(object));
  return !isDoor || !podsOf(cluster, object).some((pod) => troublesOf(pod).length > 0);
}

function bearingOf(problem: Problem, complaint: Complaint, error: ApiError): Certainty | undefined {
  const { state, object } = problem;
  const { source, logged } = complaint;
  if (logged && source === 'controller-log') {
    if (isRoutine(complaint.text, error)) return undefined;
    const isItsOwn = complaint.text.toLowerCase().includes(object.kind.toLowerCase());
    return isItsOwn && (isGeneric(object) || state === 'deletion-stuck') ? 'proven' : 'likely';
  }
  if (logged) {
    const bearing =
      state === 'crashing' || state === 'terminated' ? bearingOnDeath(error, logged) : bearingOnWait(error, logged);
    return state === 'cannot-start'
      ? undefined
      : bearing && (logged.log.origin.type === 'container' ? bearing : 'likely');
  }
  // A container that has run has had its volumes and its network, whatever the events once said.
  if (source === 'event' && HAS_RUN.includes(state)) return undefined;
  // Where a kind has analyzers of its own, or a message may date from before the deletion, theirs is the better word.
  const isFirstHand = isGeneric(object) ? state === 'failing' : state !== 'failing' && state !== 'deletion-stuck';
  return isFirstHand ? 'proven' : 'likely';
}

const known = view(() => new Map<string, readonly Lead[]>());

/** The surest first, and of those the most direct. */
export function leadsOf(cluster: Cluster, problem: Problem): readonly Lead[] {
  const leads = known(cluster).get(problemKey(problem)) ?? findLeads(cluster, problem);
  known(cluster).set(problemKey(problem), leads);
  return leads;
}

function findLeads(cluster: Cluster, problem: Problem): Lead[] {
  if (!hasOwnComplaints(cluster, problem)) return [];
  if (wasKilledForMemory(cluster, problem)) return [];
  const leads = complaintsOf(cluster, problem).flatMap((complaint) =>
    complaint.errors.flatMap((error): Lead[] => {
      const bearing = bearingOf(problem, complaint, error);
      const target = bearing && targetOf(error, { cluster, about: problem.object, complaint });
      return bearing ? [{ complaint, error, target, confidence: target?.isGuess ? 'likely' : bearing }] : [];
    }),
  );
  return leads.sort((a, b) => Number(a.confidence === 'likely') - Number(b.confidence === 'likely'));
}

/** One lead, since more would make one fault several. Only kinds that are missing together are all followed. */
export function leadsToFollow(cluster: Cluster, problem: Problem): (Lead & { target: Target })[] {
  const open = leadsOf(cluster, problem).flatMap(({ target, ...lead }) =>
    target && !target.refutedBy ? { ...lead, target } : [],
  );
  const [best] = open;
  if (!best) return [];
  const isSibling = ({ error, target }: Lead) =>
    error.type === 'not-served' && target?.problem.state === best.target.problem.state;
  const siblings = isSibling(best)
    ? open.filter(isSibling).map((lead) => ({ ...lead, confidence: best.confidence }))
    : [best];
  return uniqueBy(siblings, ({ target }) => problemKey(target.problem));
}
