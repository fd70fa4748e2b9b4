import { reversible, type Advice, type Claim } from '../../../src/contract/index.ts';
import type { Clause } from '../../../src/kube/scheduler-message.ts';
import { perSurvey, type Rejection } from './rejection.ts';

/** What one clause of the scheduler's message comes down to. */
export interface Verdict extends Claim {
  readonly id: string;
  readonly title: string;
  /** Set where the fault is the cluster's, so that all the workloads it holds up make one incident. */
  readonly subject?: string;
  /** The pod and the nodes in full might tell another story. */
  readonly isOpen?: boolean;
  readonly fix: readonly Advice[];
  readonly avoid?: readonly Advice[];
}

export type Judge = (rejection: Rejection, clause: Clause) => Verdict | undefined;

export const ADD_NODES = reversible('Add a node that the pod may run on.');

export const eligibleNodes = perSurvey(({ survey }) => survey.candidates.map(({ node }) => node));
