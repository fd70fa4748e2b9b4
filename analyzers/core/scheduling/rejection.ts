import {
  cached,
  type Cluster,
  type Explainer,
  type Finding,
  type KubeObject,
  type Problem,
} from '../../../src/contract/index.ts';
import { isUntried } from '../../../src/health/scheduling-grace.ts';
import { Kinds } from '../../../src/kube/kinds.ts';
import { parseSchedulerMessage, type Clause } from '../../../src/kube/scheduler-message.ts';
import { schedulerMessage } from '../../../src/messages/kubelet.ts';
import type { Message } from '../../../src/messages/message.ts';
import { subjectOf } from '../../../src/views/owners.ts';
import { podNamed } from '../../../src/views/unseen-pods.ts';
import { once } from '../../../src/views/view.ts';
import { surveyOf, type Survey } from './candidates.ts';

/** A pod without a node, and what the scheduler said of it. */
export interface Rejection {
  readonly cluster: Cluster;
  readonly problem: Problem;
  readonly pod: KubeObject;
  readonly subject: string;
  readonly said: Message | undefined;
  readonly clauses: readonly Clause[];
  /** No scheduler has given a verdict, so nothing about the nodes is the reason. */
  readonly isUntried: boolean;
  readonly survey: Survey;
}

export const onRejection =
  (explain: (rejection: Rejection) => Iterable<Finding>): Explainer =>
  (problem, cluster) => {
    const pod = podNamed(cluster, problem.object);
    if (!pod) return [];
    const said = schedulerMessage(cluster, pod);
    const clauses = parseSchedulerMessage(said?.text ?? '');
    return explain({
      cluster,
      problem,
      pod,
      subject: subjectOf(cluster, pod),
      said,
      clauses,
      isUntried: isUntried(cluster, pod),
      survey: surveyOf(cluster, pod),
    });
  };

/** For what depends only on how the pod fits and on what the scheduler said, and takes a walk over all nodes. */
export function perSurvey<Value>(derive: (rejection: Rejection) => Value): typeof derive {
  const known = once<Survey, Map<string | undefined, Value>>(() => new Map());
  return (rejection) => cached(known(rejection.survey), rejection.said?.text, () => derive(rejection));
}

/** Whether the input has as many nodes as the scheduler counted. */
export const areNodesShown = ({ cluster, clauses }: Rejection): boolean =>
  cluster.listing(Kinds.Node) !== undefined ||
  cluster.list(Kinds.Node).length >= clauses.reduce((sum, { nodes = 0 }) => sum + nodes, 0);
