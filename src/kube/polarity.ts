import type { Truth } from './truth.ts';

export interface Reading {
  readonly type: string;
  /** `undefined` in the conditions of Argo CD and a few others, where being listed means true. */
  readonly status: string | undefined;
  readonly reason: string;
}

/** `NoErrors`, `NotDegraded` and `ConflictFree` turn a bad word round. */
const DENIES_TROUBLE = /^(No|Not|Non)(Errors?|Failures?|Degraded|Failed|Conflicts?|Issues?|Problems?)|(Free|Passed)$/;
const TROUBLE =
  /Degraded|Fail(ed|ing|ures?)|Errors?$|Errored|Errors?(Found|Occurred|Detected)|Stalled|Unhealthy|Unavailable|Unreachable|Unschedulable|Invalid|Irreconcilable|Conflict|Missing|NotFound|NotReady|Broken|Denied|Rejected|Pressure|Problem|^ACK\.(Terminal|Recoverable)$/;
const HEALTH =
  /(Ready|Available|Healthy|Synced|Reconciled|Succe(eded|ssful|ss)|Valid(ated)?|Accepted|Admitted|Programmed|Established|Installed|Deployed|Released|Provisioned|Initialized|Connected|Reachable|Bound|Resolved|ResolvedRefs|ReconcileComplete(d)?)$|^Valid[A-Z]|^ContinuousArchiving$/;

/** Which status is the bad one for a type of condition, if its name tells. */
export function badStatusOf(type: string): 'True' | 'False' | undefined {
  const name = type.slice(type.lastIndexOf('/') + 1);
  if (DENIES_TROUBLE.test(name)) return 'False';
  if (TROUBLE.test(name)) return 'True';
  return HEALTH.test(name) ? 'False' : undefined;
}

/** Whether a condition reports trouble. `undefined` for `Unknown`, and for types such as `Progressing` that are neither. */
export function isBadCondition({ type, status }: Reading): Truth {
  const bad = badStatusOf(type);
  if (status === undefined) return bad === 'True' || undefined;
  return bad === undefined || (status !== 'True' && status !== 'False') ? undefined : status === bad;
}
