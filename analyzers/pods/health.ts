import { because, defineAnalyzer, isKind, problem, qualifiedName, symptom } from '../../src/contract/index.ts';
import { MINUTE } from '../../src/kube/durations.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { conditionOf } from '../../src/views/conditions.ts';
import { isWorkload } from '../../src/views/owners.ts';
import { troublesOf } from '../../src/views/pod-troubles.ts';
import { podsOf } from '../../src/views/pods.ts';

const GRACE = 10 * MINUTE;

export const podHealth = defineAnalyzer({
  id: 'pods/health',
  summary: 'A pod does not work, and with it the workload that owns it.',
  description: 'Reads pod and container statuses. Quiet for finished pods and for those that are still starting.',

  *run(cluster) {
    for (const pod of cluster.list(Kinds.Pod)) {
      const [trouble] = troublesOf(pod);
      if (
        !trouble ||
        trouble.problem.state === 'terminated' ||
        pod.at('metadata.creationTimestamp').isYoungerThan(GRACE)
      )
        continue;
      yield symptom(problem(pod, 'failing'), {
        title: `Pod ${qualifiedName(pod)} is down`,
        severity: 'major',
        since: conditionOf(pod, 'Ready')?.since,
        statement: trouble.statement,
        evidence: trouble.evidence,
      });
    }
  },

  explain: {
    *failing(failing, cluster) {
      const isPod = isKind(failing.object, Kinds.Pod);
      if (failing.detail || !(isPod || isWorkload(failing.object))) return;
      for (const pod of podsOf(cluster, failing.object)) {
        for (const { problem: inner, statement, evidence } of troublesOf(pod)) {
          if (isPod) yield because(failing, inner, { statement, evidence });
          else yield because(failing, problem(pod, 'failing'), { statement: `its pod ${pod.name} is down`, evidence });
        }
      }
    },
  },
});
