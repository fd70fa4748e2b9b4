import {
  because,
  deadEnd,
  defineAnalyzer,
  isKind,
  nameOf,
  note,
  problem,
  symptom,
  type Cluster,
  type Finding,
  type KubeObject,
} from '../../src/contract/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { isWorkload, workloadOf } from '../../src/views/owners.ts';
import { isCollector, isOverdue, troubledSince } from '../../src/views/pod-grace.ts';
import { hasFailed, troublesOf, type PodTrouble } from '../../src/views/pod-troubles.ts';
import { isReady, isTerminating } from '../../src/views/pods.ts';
import { collectLog, describe } from '../advice/collect.ts';

const CONTROL_PLANE = /^(etcd|kube-apiserver|kube-controller-manager|(openshift-)?kube-scheduler)-(?!guard|operator)/;

export const podHealth = defineAnalyzer({
  id: 'pods/health',
  summary: 'A pod does not work.',
  description:
    'Reads pod and container statuses, and catches a crash loop between two restarts. A pod that is provably young ' +
    'gets five to ten minutes, and more while nodes are being updated, unless its fault cannot mend itself. ' +
    "Quiet for finished pods, queued pods and the collector's own.",

  *run(cluster) {
    for (const pod of cluster.list(Kinds.Pod)) {
      const [trouble] = troublesOf(pod);
      if (trouble && !hasFailed(pod) && !isCollector(pod)) yield* judge(cluster, pod, trouble);
    }
  },

  explain: {
    *failing(failing, cluster) {
      if (failing.detail || !isKind(failing.object, Kinds.Pod)) return;
      const pod = cluster.get(failing.object);
      for (const { problem: inner, statement, evidence } of pod ? troublesOf(pod) : [])
        yield because(failing, inner, { statement, evidence });
      if (pod && isTerminating(pod)) {
        const evidence = [pod.at('metadata.deletionTimestamp')];
        yield because(failing, problem(pod, 'deletion-stuck'), { statement: 'is being deleted', evidence });
      }
      yield deadEnd(failing, {
        id: 'pods/state-not-shown',
        title: `the input does not show what ails ${nameOf(failing.object)}`,
        statement: pod ? 'shows no fault of its own' : 'was not collected',
        evidence: [pod],
        rank: 'fallback',
        collect: [describe(failing.object), collectLog(failing.object, 'Read its log.')],
      });
    },
  },
});

function* judge(cluster: Cluster, pod: KubeObject, { statement, evidence }: PodTrouble): Generator<Finding> {
  if (!isOverdue(cluster, pod)) {
    const title = 'Pods that are still starting or waiting their turn';
    yield note(pod, { id: 'pods/starting', category: 'in-progress', title, statement, evidence });
  } else if (!isWorkload(workloadOf(cluster, pod))) {
    // The pods of a workload are spoken for by the workload.
    const isControlPlane = CONTROL_PLANE.test(pod.name) && /^(kube-system$|openshift-)/.test(pod.namespace ?? '');
    yield symptom(problem(pod, 'failing'), {
      title: `${nameOf(pod)} ${isReady(pod) ? 'keeps restarting' : 'is down'}`,
      severity: isControlPlane ? 'critical' : isReady(pod) ? 'minor' : 'major',
      since: troubledSince(pod),
      statement,
      evidence,
    });
  }
}
