import {
  because,
  defineAnalyzer,
  isKind,
  nameOf,
  objectKey,
  problem,
  uniqueBy,
  type Certainty,
  type Citable,
  type Cluster,
  type KubeObject,
  type ObjectRef,
} from '../../src/contract/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { isFailing, isScaledToZero } from '../../src/views/health.ts';
import { isControlPlane } from '../../src/views/nodes.ts';
import { faultsOf } from '../../src/views/operator-faults.ts';
import { isWorkload, workloadOf } from '../../src/views/owners.ts';
import { isOverdue } from '../../src/views/pod-grace.ts';
import { podsOf } from '../../src/views/pods.ts';
import { serversIn } from '../../src/views/services.ts';
import { DEPENDENCIES } from './operator-dependencies.ts';
import { operandsNamedIn } from './operands.ts';
import {
  findReport,
  namespacesOf,
  operatorBehind,
  operatorNamed,
  reportsOf,
  STATIC_OPERATORS,
  type Report,
} from './operator-state.ts';

export const operatorLinks = defineAnalyzer({
  id: 'control-plane/operator-links',
  summary: 'A ClusterOperator fails because of a workload, a node or another operator.',
  description:
    'Reads each line of its messages for the objects that it names and for the checks that depend on another ' +
    'operator. Failing that it suspects broken workloads in its own namespaces, and then nodes that are down.',

  explain: {
    *failing(failing, cluster) {
      const operator = operatorBehind(failing, cluster);
      if (!operator) return;
      const subject = { cluster, operator, reports: reportsOf(operator) };
      for (const find of LEADS) {
        const leads = uniqueBy(find(subject), ({ object }) => objectKey(object));
        for (const { object, ...details } of leads)
          yield because(failing, problem(object, isScaledToZero(cluster.get(object)) ? 'stopped' : 'failing'), details);
        if (leads.length > 0) return;
      }
    },
  },
});

interface Subject {
  readonly cluster: Cluster;
  readonly operator: KubeObject;
  readonly reports: readonly Report[];
}

interface Lead {
  readonly object: ObjectRef;
  readonly statement: string;
  readonly evidence: readonly (Citable | undefined)[];
  readonly confidence?: Certainty;
}

/** The best grounds first. Only one sort is used, since every further guess could start an incident of its own. */
const LEADS: readonly ((subject: Subject) => Lead[])[] = [
  (subject) => [...named(subject, true), ...dependencies(subject, 'proven')],
  ownWorkloads,
  lostNodes,
  (subject) => dependencies(subject, 'likely'),
  (subject) => named(subject, undefined).slice(0, 1),
];

function named({ cluster, operator, reports }: Subject, wanted: true | undefined): Lead[] {
  const operands = operandsNamedIn(cluster, reports, namespacesOf(operator));
  // What the operator says of a controller is that controller's own status, whatever an older copy of it shows.
  const controllers = operands.filter(({ object }) => isKind(object, Kinds.IngressController));
  const isDown = (object: ObjectRef) => isScaledToZero(cluster.get(object)) || isFailing(cluster, object);
  const chosen = controllers.length > 0 ? controllers : operands.filter(({ object }) => isDown(object) === wanted);
  return chosen.map(({ object, evidence }) => ({
    object,
    statement: `waits for ${nameOf(object)}`,
    evidence: [evidence],
    confidence: wanted ? 'proven' : 'likely',
  }));
}

function dependencies({ cluster, operator, reports }: Subject, confidence: Certainty): Lead[] {
  const leads = DEPENDENCIES.filter((one) => one.confidence === confidence && (one.of?.includes(operator.name) ?? true))
    .filter(({ on }) => on !== operator.name)
    .flatMap(({ on, sign, needs }) => {
      const other = operatorNamed(cluster, on);
      const [fault] = other ? faultsOf(other) : [];
      const isSilent = reports.length === 0 && confidence === 'likely' && fault?.type === 'Available';
      const evidence = isSilent ? faultsOf(operator)[0] : findReport(reports, sign);
      return other && fault && evidence
        ? { object: other, statement: `needs ${needs}`, evidence: [evidence], confidence }
        : [];
    });
  return leads.slice(0, 1);
}

const ABOUT_PODS =
  /replica|deployment|daemonset|statefulset|\bpods?\b|rollout|operand|instances|endpoint|member|\bnodes?\b/i;

function ownWorkloads({ cluster, operator, reports }: Subject): Lead[] {
  const namespaces = namespacesOf(operator);
  const troubled = namespaces
    .flatMap((namespace) => cluster.list(Kinds.Pod, namespace))
    .filter((pod) => isOverdue(cluster, pod) && !pod.name.includes('-guard-'))
    .map((pod) => workloadOf(cluster, pod));
  const short = namespaces
    .flatMap((namespace) => serversIn(cluster, namespace))
    .filter((server) => podsOf(cluster, server).length === 0 && isFailing(cluster, server));
  const said = findReport(reports, ABOUT_PODS);
  return [...troubled, ...short]
    .filter((object) => isWorkload(object) || isKind(object, Kinds.Pod))
    .map((object) => ({
      object,
      statement: `its ${nameOf(object)} is down`,
      evidence: [said ?? faultsOf(operator)[0]],
      confidence: 'likely',
    }));
}

function lostNodes({ cluster, operator, reports }: Subject): Lead[] {
  const said = reports.length === 0 ? faultsOf(operator)[0] : findReport(reports, ABOUT_PODS);
  if (!said) return [];
  return cluster
    .list(Kinds.Node)
    .filter((node) => isFailing(cluster, node) && (!STATIC_OPERATORS.includes(operator.name) || isControlPlane(node)))
    .map((object) => ({
      object,
      statement: `is short of pods while node ${object.name} is down`,
      evidence: [said],
      confidence: 'likely',
    }));
}
