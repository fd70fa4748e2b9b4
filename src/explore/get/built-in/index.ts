import type { ColumnsByKind } from '../cells.ts';
import { ACCESS } from './access.ts';
import { CLUSTER } from './cluster.ts';
import { NETWORK } from './network.ts';
import { STORAGE } from './storage.ts';
import { WORKLOADS } from './workloads.ts';

/** What `kubectl get` and `oc get` print, for kinds whose columns no CRD describes, or not fully. */
export const BUILT_IN_COLUMNS: ColumnsByKind = { ...WORKLOADS, ...NETWORK, ...STORAGE, ...ACCESS, ...CLUSTER };
