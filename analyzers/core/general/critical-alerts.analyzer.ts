import {
  deadEnd,
  defineAnalyzer,
  isKind,
  isSame,
  nameOf,
  objectKey,
  problem,
  readOnly,
  remark,
  symptom,
  type Cluster,
  type Draft,
  type KubeObject,
} from '../../../src/contract/index.ts';
import { Kinds } from '../../../src/kube/kinds.ts';
import { labelOf, subjectOfAlert } from '../../../src/views/alerts.ts';
import { ancestorsOf } from '../../../src/views/owners.ts';
import { once } from '../../../src/views/view.ts';
import { describe } from '../../advice/collect.ts';

export const criticalAlerts = defineAnalyzer({
  id: 'general/critical-alerts',
  summary: 'A critical alert is firing.',
  description:
    'It joins the incident that has its subject or, where it names none, whose root is in its namespace. Any other is an ' +
    'unresolved incident of its own. Lesser and pending alerts are only listed, under Health.',
  causes: { 'general/critical-alert': 'A critical alert is firing, and no incident explains it.' },

  *review({ drafts }, cluster) {
    const family = once((draft: Draft) => familyOf(cluster, draft));
    for (const alert of cluster.list(Kinds.Alert).filter((one) => labelOf(one, 'severity') === 'critical')) {
      const name = labelOf(alert, 'alertname') ?? '';
      const subject = subjectOfAlert(alert);
      const draft = drafts.find((one) => explains(one, family(one), alert));
      const evidence = [alert.at('labels.alertname')];
      if (!draft) {
        const claim = { statement: `is firing${subject ? ` for ${nameOf(subject)}` : ''}`, evidence };
        const title = `The critical alert ${name} is firing`;
        yield symptom(problem(alert, 'failing'), { title, severity: 'major', since: alert.at('activeAt'), ...claim });
      } else if (!draft.chain.some(({ object }) => subject && isSame(object, subject))) {
        yield remark(draft.roots[0], { statement: `alert ${name} is firing`, evidence });
      }
    }
  },

  kinds: [Kinds.Alert],
  explain: {
    *failing(failing, cluster) {
      const alert = cluster.get(failing.object);
      if (!alert) return;
      const subject = subjectOfAlert(alert);
      const text = ['description', 'message', 'summary'].map((key) => alert.at('annotations').key(key));
      yield deadEnd(failing, {
        id: 'general/critical-alert',
        subject: labelOf(alert, 'alertname'),
        title: 'no object in the input shows why',
        statement: '',
        evidence: [text.find(({ exists }) => exists)],
        collect: [
          ...(subject ? [describe(subject)] : []),
          readOnly("Graph the alert's expression around the time when it began, and follow its runbook."),
        ],
      });
    },
  },
});

/** The keys of an incident's objects and of their owners. */
const familyOf = (cluster: Cluster, { problems }: Draft) =>
  new Set(problems.flatMap(({ object }) => [object, ...ancestorsOf(cluster, object)]).map(objectKey));

function explains({ roots: [root] }: Draft, family: Set<string>, alert: KubeObject): boolean {
  const subject = subjectOfAlert(alert);
  if (subject && family.has(objectKey(subject))) return true;
  // A pod in the labels is often just the one that was scraped.
  const namespace = !subject || isKind(subject, Kinds.Pod) ? labelOf(alert, 'namespace') : undefined;
  return namespace !== undefined && root.object.namespace === namespace;
}
