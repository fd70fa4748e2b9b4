import { all, any, not, type Truth } from './truth.ts';

/** In these types `undefined` always means that the input does not show the value. */
export interface PodState {
  readonly phase: string | undefined;
  readonly isTerminating: boolean;
  readonly isReady: Truth;
}

export interface BudgetState {
  /** Whether its selector matches the pod. */
  readonly selects: Truth;
  /** `unhealthyPodEvictionPolicy: AlwaysAllow`. */
  readonly releasesUnhealthy: Truth;
  /** Its status describes an older generation. */
  readonly isStale: Truth;
  readonly currentHealthy: number | undefined;
  readonly desiredHealthy: number | undefined;
  readonly disruptionsAllowed: number | undefined;
}

export type Eviction<Budget> =
  | { readonly outcome: 'allowed' }
  /** `budgets` are those that would refuse if they turned out to select the pod. */
  | { readonly outcome: 'unknown'; readonly budgets: readonly Budget[] }
  /** `overlap` is HTTP 500; the other two are 429, which clients retry. */
  | { readonly outcome: 'overlap' | 'stale' | 'exhausted'; readonly budgets: readonly Budget[] };

const ALLOWED = { outcome: 'allowed' } as const;
const UNPROTECTED_PHASES = ['Pending', 'Succeeded', 'Failed'];

/**
 * What the eviction API answers once admission has passed. `budgets` are those of the pod's namespace, and
 * `isComplete` says that there are no others: an unseen one could refuse, but could not undo a refusal.
 */
export function evict<Budget extends BudgetState>(
  pod: PodState,
  budgets: readonly Budget[],
  isComplete: boolean,
): Eviction<Budget> {
  if (pod.isTerminating || UNPROTECTED_PHASES.includes(pod.phase ?? '')) return ALLOWED;
  const possible = budgets.filter(({ selects }) => selects !== false);
  const certain = possible.filter(({ selects }) => selects);
  const [only] = certain;
  if (certain.length > 1) return { outcome: 'overlap', budgets: certain };
  if (only && releases(only, pod) === false) return { outcome: only.isStale ? 'stale' : 'exhausted', budgets: certain };

  const doubtful = possible.filter((budget) => releases(budget, pod) !== true);
  return isComplete && possible.length <= 1 && doubtful.length === 0
    ? ALLOWED
    : { outcome: 'unknown', budgets: doubtful };
}

function releases(budget: BudgetState, pod: PodState): Truth {
  const { currentHealthy, desiredHealthy, disruptionsAllowed } = budget;
  const isMet =
    currentHealthy === undefined || desiredHealthy === undefined
      ? undefined
      : desiredHealthy > 0 && currentHealthy >= desiredHealthy;
  const hasRoom = disruptionsAllowed === undefined ? undefined : disruptionsAllowed > 0;
  return any([all([not(pod.isReady), any([budget.releasesUnhealthy, isMet])]), all([hasRoom, not(budget.isStale)])]);
}

export interface BudgetSpec {
  /** A number, or a percentage such as `50%`. */
  readonly minAvailable?: unknown;
  readonly maxUnavailable?: unknown;
}

/** How many of `replicas` pods may be disrupted while all of them are healthy. */
export function roomAmong(replicas: number, { minAvailable, maxUnavailable }: BudgetSpec): number | undefined {
  const unavailable = scaled(maxUnavailable, replicas);
  if (unavailable !== undefined) return Math.min(replicas, unavailable);
  const available = scaled(minAvailable, replicas);
  return available === undefined ? undefined : Math.max(0, replicas - available);
}

/** Percentages round up, in both fields. */
function scaled(amount: unknown, total: number): number | undefined {
  if (typeof amount === 'number') return amount;
  const [, digits, percent] = (typeof amount === 'string' && /^(\d{1,9})(%?)$/.exec(amount)) || [];
  if (digits === undefined) return undefined;
  return percent ? Math.ceil((Number(digits) * total) / 100) : Number(digits);
}
