import { focusOn, isKind, type Citable, type Cluster, type Problem } from '../contract/index.ts';
import { isError, type ApiError, type ApiErrorType } from '../kube/api-errors/index.ts';
import { Kinds } from '../kube/kinds.ts';
import { complaintsOf, type Complaint } from './complaints.ts';
import { isWorkload } from './owners.ts';
import { containersOf } from './pods.ts';

/** The complaints of whatever made a call itself. A workload, and a pod as a whole, only pass on what a container says. */
export function complaintsAsCaller(cluster: Cluster, problem: Problem): readonly Complaint[] {
  const { object, state } = problem;
  if (!isKind(object, Kinds.Pod))
    return state === 'failing' && !isWorkload(object) ? complaintsOf(cluster, problem) : [];
  if (wasKilledForMemory(cluster, problem)) return [];
  // A pod's events are the kubelet's calls, such as probes.
  return ['crashing', 'not-ready', 'terminated'].includes(state)
    ? complaintsOf(cluster, problem).filter(({ source }) => source !== 'event')
    : [];
}

/** Then its last errors are not why it ended. One that runs again is unready for reasons of its own. */
export function wasKilledForMemory(cluster: Cluster, { object, state, detail }: Problem): boolean {
  if (state !== 'crashing' && state !== 'terminated') return false;
  const pod = cluster.get(object);
  return (pod ? containersOf(pod) : [])
    .filter(({ name }) => !detail || name === detail)
    .some(({ status }) =>
      ['state', 'lastState'].some((key) => status.at(`${key}.terminated.reason`).value === 'OOMKilled'),
    );
}

export interface CallFailure<Type extends ApiErrorType> {
  readonly error: ApiError<Type>;
  readonly evidence: Citable;
}

/** The errors of one type that a problem's own calls end in, the latest first. */
export function callFailuresOf<Type extends ApiErrorType>(
  cluster: Cluster,
  problem: Problem,
  type: Type,
): CallFailure<Type>[] {
  return complaintsAsCaller(cluster, problem).flatMap((complaint) =>
    complaint.errors.filter(isError(type)).map((error) => ({ error, evidence: focusOn(complaint, error.text) })),
  );
}
