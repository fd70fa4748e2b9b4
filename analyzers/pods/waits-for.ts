import {
  because,
  defineAnalyzer,
  groupBy,
  isDefined,
  isKind,
  objectKey,
  problem,
  ref,
  uniqueBy,
  type Field,
  type Finding,
  type KubeObject,
  type LogLine,
  type ObjectRef,
} from '../../src/contract/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { statefulSetNameOf } from '../../src/kube/names.ts';
import { isFailing } from '../../src/views/health.ts';
import { workloadOf } from '../../src/views/owners.ts';
import type { Said } from '../../src/views/pod-messages.ts';
import { containerLabel, troublesOf } from '../../src/views/pod-troubles.ts';
import { backendsOf, isServiceDown, serviceAt } from '../../src/views/services.ts';
import { guardedBy } from '../../src/views/static-pods.ts';
import { view } from '../../src/views/view.ts';
import { testimonyOf } from './crash.ts';
import { logsOfContainer } from './last-words.ts';
import { examine, isInitializing, type Patient } from './patient.ts';

/** The lines that one round of a waiting loop may print. */
const LAST_ROUND = 6;

export const waitsFor = defineAnalyzer({
  id: 'pods/waits-for',
  summary: 'A pod fails only because a Service or Job that it needs, or the pod that it guards, is down.',
  description:
    'Looks for the name or address of a Service in a connection error, whatever its wording, and in the ' +
    'log or settings of an init container that waits. Only a Service, Job or namesake workload that is down counts.',
  explain: {
    crashing: examine(followNeeds),
    'not-ready': examine(followNeeds),
    'cannot-start': examine(followNeeds),
    terminated: examine(followNeeds),
  },
});

function settingsOf(spec: Field): Field[] {
  const values = spec
    .key('env')
    .items()
    .map((variable) => variable.key('value'));
  return [...spec.key('command').items(), ...spec.key('args').items(), ...values];
}

function* followOperand({ cluster, pod, problem: unready, evidence }: Patient): Generator<Finding> {
  const operand = guardedBy(cluster, pod);
  if (operand && isFailing(cluster, operand))
    yield because(unready, problem(operand, 'failing'), {
      statement: `it mirrors the health of ${operand.name}`,
      evidence,
    });
}

const saidIn = (lines: readonly LogLine[]): Said[] => lines.map((source) => ({ source, text: source.text }));

/** Where a container that cannot connect, or waits, may name what it needs. The most telling first. */
function cluesOf(patient: Patient): Said[][] {
  const { cluster, pod, container } = patient;
  const testimony = patient.problem.state === 'cannot-start' ? undefined : testimonyOf(patient);
  const settings = (container ? settingsOf(container.spec) : []).map((source) => ({
    source,
    text: source.string() ?? '',
  }));
  if (testimony?.fault?.id === 'dependency-unreachable') return [[testimony], saidIn(testimony.leadUp ?? []), settings];
  if (!isInitializing(patient)) return [];
  const lines = logsOfContainer(cluster, pod, container)[0]?.tail.slice(-LAST_ROUND) ?? [];
  return [saidIn(lines), settings];
}

function* followNeeds(patient: Patient): Generator<Finding> {
  yield* followOperand(patient);
  const clues = cluesOf(patient);
  // Once the error itself names whom it could not reach, the settings can add nothing.
  const named = clues
    .map((group) => group.flatMap(({ text, source }) => needsIn(patient, text).map((need) => ({ need, source }))))
    .find(({ length }) => length > 0);
  for (const { need, source } of uniqueBy(named ?? [], (one) => objectKey(one.need))) {
    if (isKind(need, Kinds.Service) && !isDown(patient, need)) continue;
    yield because(patient.problem, problem(need, 'failing'), {
      statement: `${containerLabel(patient.container)} needs ${need.kind} ${need.name}`,
      evidence: [source, clues[0]?.at(-1)?.source],
      confidence: 'likely',
    });
  }
}

const needsIn = (patient: Patient, text: string) =>
  [...new Set(text.slice(0, 4000).split(/[^\w.-]+/))]
    .map((word) => serviceAt(patient.cluster, word, patient.pod.namespace) ?? brokenNeighbour(patient, word))
    .filter(isDefined);

const podsByWorkloadName = view((cluster) =>
  groupBy(cluster.list(Kinds.Pod), (pod) => {
    const workload = workloadOf(cluster, pod);
    const set = isKind(workload, Kinds.Pod) ? statefulSetNameOf(pod.name) : undefined;
    return `${pod.namespace ?? ''}/${set ?? workload.name}`;
  }),
);

/** A Job that an init container waits for or, where Services were not collected, a workload that may have one of its name. */
function brokenNeighbour(patient: Patient, name: string): ObjectRef | undefined {
  const { cluster, pod } = patient;
  const pods = podsByWorkloadName(cluster).get(`${pod.namespace ?? ''}/${name}`) ?? [];
  const isBroken = (one: KubeObject) => one !== pod && troublesOf(one).length > 0;
  const workload = pods[0] && pods.every(isBroken) ? workloadOf(cluster, pods[0]) : undefined;
  if (!workload || isFailing(cluster, workload) === false) return undefined;
  const mayBeMeant = isKind(workload, Kinds.Job)
    ? isInitializing(patient)
    : cluster.lookup(ref(Kinds.Service, name, pod.namespace)).status === 'unknown';
  return mayBeMeant ? workload : undefined;
}

/** A pod's own Service is down because the pod is. */
function isDown({ cluster, pod }: Patient, service: ObjectRef): boolean {
  return isServiceDown(cluster, service) === true && !backendsOf(cluster, service).pods.includes(pod);
}
