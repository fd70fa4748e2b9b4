import {
  because,
  cause,
  defineAnalyzer,
  disruptive,
  focusOn,
  isKind,
  kubectl,
  nameOf,
  objectKey,
  readOnly,
  ruledOut,
  type Cluster,
  type Finding,
  type Problem,
} from '../../src/contract/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { complaintSignatures } from '../../src/views/complaints.ts';
import { workloadOf } from '../../src/views/owners.ts';
import { verify } from '../advice/change.ts';
import { leadsOf, leadsToFollow, type Lead } from './leads.ts';
import { isBuiltInGroup } from './unserved.ts';

export const apiErrors = defineAnalyzer({
  id: 'resources/api-errors',
  summary: 'An error in a condition, event or log names another object, and the trail goes on there.',
  description:
    'Reads denials, objects and kinds that are not found, webhooks and API groups that do not answer, and Services that refuse. A log line counts only if the container died of it or still repeats it. An error that the state of the cluster contradicts is ruled out.',
  signatures: complaintSignatures,

  explain: {
    *any(effect, cluster) {
      const followed = leadsToFollow(cluster, effect);
      for (const { complaint, error, target, confidence } of followed) {
        const statement =
          complaint.source === 'controller-log' ? `its controller ${target.statement}` : target.statement;
        yield because(effect, target.problem, { statement, evidence: [focusOn(complaint, error.text)], confidence });
      }
      const leads = leadsOf(cluster, effect);
      for (const { target, complaint } of leads) {
        const { statement, evidence } = target?.refutedBy ?? {};
        if (target && statement)
          yield ruledOut(effect, target.problem.object, { statement, evidence: [evidence ?? complaint] });
      }
      const telling = leads.find(({ error }) => error.type !== 'cache-timeout');
      if (followed.length === 0 && telling) yield* endsHere(cluster, effect, telling);
    },
  },
});

/** Errors that name nothing else to look at. */
function* endsHere(
  cluster: Cluster,
  effect: Problem,
  { complaint, error, target, confidence }: Lead,
): Iterable<Finding> {
  const isPod = isKind(effect.object, Kinds.Pod);
  const owner = isPod ? workloadOf(cluster, effect.object) : effect.object;
  const shared = { subject: objectKey(owner), evidence: [focusOn(complaint, error.text)] };

  if (error.type === 'not-served' && isBuiltInGroup(error.group) && error.version) {
    const api = [error.group, error.version].filter(Boolean).join('/');
    yield cause(effect, {
      ...shared,
      id: 'resources/api-version-unavailable',
      title: `it uses ${api}, which this Kubernetes does not serve`,
      statement: `asks for ${error.kind ?? error.plural ?? 'a kind'} in ${api}`,
      confidence,
      fix: [
        readOnly('See which versions the cluster serves.', kubectl('api-versions')),
        disruptive(
          `Move ${nameOf(owner)} to a release that supports this version of Kubernetes. No CRD can supply a built-in API.`,
        ),
        verify(owner, 'it recovers'),
      ],
    });
  } else if (isPod && target?.problem.state === 'denied' && confidence === 'proven') {
    yield cause(effect, {
      ...shared,
      id: 'rbac/denial-lifted',
      title: 'it was denied access that it has since been given',
      statement: `was refused, but ${nameOf(target.problem.object)} ${target.refutedBy?.statement ?? ''}`,
      confidence: 'likely',
      fix: [
        readOnly('Change no role. The container starts again by itself within five minutes.'),
        verify(effect.object, 'it becomes ready. If it does not, its log will show a new reason'),
      ],
    });
  }
}
