import {
  because,
  defineAnalyzer,
  isDefined,
  objectKey,
  problem,
  uniqueBy,
  type Field,
  type Finding,
  type ObjectRef,
} from '../../src/contract/index.ts';
import { isFailing } from '../../src/views/health.ts';
import { containerLabel } from '../../src/views/pod-troubles.ts';
import { backendsOf, isServiceDown, serviceAt } from '../../src/views/services.ts';
import { guardedBy } from '../../src/views/static-pods.ts';
import { testimonyOf } from './crash.ts';
import { examine, type Patient } from './patient.ts';

export const waitsFor = defineAnalyzer({
  id: 'pods/waits-for',
  summary: 'A pod fails only because a Service that it needs, or the pod that it guards, is down.',
  description:
    'Looks for the name or address of a Service in a connection error, whatever its wording, and in the command and ' +
    'environment of a container that cannot connect or an init container that waits. Only a Service that is down counts.',
  explain: { crashing: examine(followNeeds), 'not-ready': examine(followNeeds), terminated: examine(followNeeds) },
});

function settingsOf(spec: Field): Field[] {
  const values = spec
    .key('env')
    .items()
    .map((variable) => variable.key('value'));
  return [...spec.key('command').items(), ...spec.key('args').items(), ...values];
}

function* followNeeds(patient: Patient): Generator<Finding> {
  const { cluster, pod, container } = patient;
  const operand = guardedBy(cluster, pod);
  if (operand && isFailing(cluster, operand))
    yield because(patient.problem, problem(operand, 'failing'), {
      statement: `it mirrors the health of ${operand.name}`,
      evidence: patient.evidence,
    });

  const testimony = testimonyOf(patient);
  const isCutOff = testimony?.fault?.id === 'dependency-unreachable';
  if (!isCutOff && !(container?.isInit && patient.problem.state === 'not-ready')) return;
  const settings = container
    ? settingsOf(container.spec).map((source) => ({ source, text: source.string() ?? '' }))
    : [];
  for (const sources of [isCutOff ? [testimony] : [], settings]) {
    const named = sources.flatMap(({ text, source }) =>
      servicesIn(patient, text).map((service) => ({ service, source })),
    );
    for (const { service, source } of uniqueBy(named, (one) => objectKey(one.service)).filter((one) =>
      isDown(patient, one.service),
    )) {
      yield because(patient.problem, problem(service, 'failing'), {
        statement: `${containerLabel(container)} needs Service ${service.name}`,
        evidence: [testimony?.source, source],
        confidence: 'likely',
      });
    }
    // The error itself names whom it could not reach, so the settings can add nothing.
    if (named.length > 0) return;
  }
}

const servicesIn = ({ cluster, pod }: Patient, text: string) =>
  [...new Set(text.slice(0, 4000).split(/[^\w.-]+/))]
    .map((word) => serviceAt(cluster, word, pod.namespace))
    .filter(isDefined);

/** A pod's own Service is down because the pod is. */
function isDown({ cluster, pod }: Patient, service: ObjectRef): boolean {
  return isServiceDown(cluster, service) === true && !backendsOf(cluster, service).pods.includes(pod);
}
