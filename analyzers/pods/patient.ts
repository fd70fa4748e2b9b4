import {
  STATES,
  type Cluster,
  type Explainer,
  type Finding,
  type KubeObject,
  type Problem,
} from '../../src/contract/index.ts';
import { containerLabel, troubleAt, type PodTrouble } from '../../src/views/pod-troubles.ts';
import { containersOf, type Container } from '../../src/views/pods.ts';
import { hasDied } from '../../src/views/restarts.ts';
import { podNamed } from '../../src/views/unseen-pods.ts';
import { subjectOf } from '../advice/workloads.ts';
import { logsOfContainer } from './last-words.ts';

/** A pod's trouble, with what every explanation of it needs. */
export interface Patient extends PodTrouble {
  readonly cluster: Cluster;
  readonly pod: KubeObject;
  readonly subject: string;
}

export function patientOf(cluster: Cluster, problem: Problem): Patient | undefined {
  const pod = podNamed(cluster, problem.object);
  if (!pod) return undefined;
  const trouble = pod.root.unknown ? { statement: STATES[problem.state], evidence: [pod] } : troubleAt(pod, problem);
  return trouble && { ...trouble, problem, cluster, pod, subject: subjectOf(cluster, pod) };
}

/** An explainer for the states that `troublesOf` gives. */
export const examine =
  (explain: (patient: Patient) => Iterable<Finding>): Explainer =>
  (problem, cluster) => {
    const patient = patientOf(cluster, problem);
    return patient ? explain(patient) : [];
  };

/** The container of a crashing or failed pod that died. */
export const victimOf = ({ pod, container }: Patient): Container | undefined =>
  container ?? containersOf(pod).find(hasDied);

/** A table prints Init:0/1 both before an init container starts and while it runs. Only one that runs has a log. */
export function isInitializing({ cluster, pod, problem, container }: Patient): boolean {
  if (container) return container.isInit && problem.state === 'not-ready';
  const isUnnamedInit = containersOf(pod).some(({ isInit, name }) => isInit && !name);
  return problem.state === 'cannot-start' && isUnnamedInit && logsOfContainer(cluster, pod, undefined).length > 0;
}

/** For a title, which may stand far from the pod: its container, or the pod where the input names none. */
export function culpritOf(patient: Patient): string {
  const container = victimOf(patient);
  return container?.name ? containerLabel(container) : `pod ${patient.pod.name}`;
}
