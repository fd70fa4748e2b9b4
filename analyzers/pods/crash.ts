import {
  cause,
  deadEnd,
  defineAnalyzer,
  disruptive,
  isDefined,
  kubectl,
  readOnly,
  reversible,
  type Advice,
  type Citable,
  type Finding,
  type Log,
  type LogLine,
} from '../../src/contract/index.ts';
import { kubeletMessages } from '../../src/views/pod-messages.ts';
import { lastExitOf } from '../../src/views/restarts.ts';
import { collectLog, describe } from '../advice/collect.ts';
import { changeTemplate, watchPods } from '../advice/workloads.ts';
import type { Fault } from './faults.ts';
import { faultIn, goPanic, lastWordsIn, logsOfContainer } from './last-words.ts';
import { culpritOf, examine, victimOf, type Patient } from './patient.ts';
import { remoteHostIn } from './remote-host.ts';

const UNKNOWN_FAULT: Omit<Fault, 'pattern'> = {
  id: 'fatal-error',
  predicate: 'stops on an error',
  remedy: 'Put right what the quoted line complains of. If it began with a change of image or settings, undo that',
};
const SIGNALS: Record<number, string> = {
  132: 'SIGILL',
  134: 'SIGABRT',
  137: 'SIGKILL',
  139: 'SIGSEGV',
  143: 'SIGTERM',
};

export const podCrash = defineAnalyzer({
  id: 'pods/crash',
  summary: 'A container dies, and its last words say why.',
  description:
    'Reads the termination state and the end of the log of the run that ended, passing over stack traces and usage ' +
    'text. A rejected argument or a missing program is proof. Any other line is a likely cause, which gives way to ' +
    'an analyzer that can follow it to another object.',
  signatures: [goPanic],
  explain: { crashing: examine(explainDeath), terminated: examine(explainDeath) },
});

export interface Testimony {
  readonly source: Citable;
  readonly fault: Fault | undefined;
  readonly isFatal: boolean;
  readonly text: string;
  readonly leadUp?: readonly LogLine[];
}

/** Why the container says that it died, or the runtime that it never ran. */
export function testimonyOf(patient: Patient): Testimony | undefined {
  const { cluster, pod } = patient;
  const container = victimOf(patient);
  const logs = logsOfContainer(cluster, pod, container);
  const isRelevant = ({ origin }: Log) => patient.problem.state !== 'not-ready' || !origin.previous;
  const words = logs.filter(isRelevant).map(lastWordsIn).filter(isDefined);
  const best = words.find(({ isFatal }) => isFatal) ?? words[0];
  if (best) return { ...best, source: best.line, text: best.line.text };

  if (patient.problem.state === 'not-ready') return undefined;
  const message = container && lastExitOf(container).key('message');
  const text = message?.string();
  if (message && text && !text.includes('could not be located'))
    return { source: message, text, fault: faultIn(text), isFatal: true };
  const runtime = kubeletMessages(cluster, pod, patient).find((said) => faultIn(said.text)?.isConclusive);
  return runtime && { ...runtime, fault: faultIn(runtime.text), isFatal: true };
}

/** Workloads that cannot reach one and the same host have one fault between them. */
export function accusationOf(patient: Patient, { fault, text, leadUp = [] }: Testimony, otherwise: string) {
  const isCutOff = fault?.id === 'dependency-unreachable';
  const host = isCutOff ? remoteHostIn([text, ...leadUp.map((line) => line.text)]) : undefined;
  const predicate = host ? `cannot reach ${host}` : otherwise;
  return {
    subject: host ?? patient.subject,
    title: `${culpritOf(patient)} ${predicate}`,
    statement: `it ${predicate}`,
  };
}

function* explainDeath(patient: Patient): Generator<Finding> {
  const { problem, pod, subject, cluster } = patient;
  if (pod.at('status.reason').exists) return;
  const container = victimOf(patient);
  const who = culpritOf(patient);
  const exit = container && lastExitOf(container);
  const code = exit?.key('exitCode').number();
  const ending = code === undefined ? '' : `exits with code ${code}${SIGNALS[code] ? ` (${SIGNALS[code]})` : ''}`;
  const testimony = testimonyOf(patient);
  const previous = problem.state === 'crashing';
  const collect = [
    collectLog(pod, 'Read the whole log of the run that ended.', { container: container?.name, previous }),
    describe(pod),
  ];

  if (testimony) {
    const fault = testimony.fault ?? UNKNOWN_FAULT;
    const isProof = fault.isConclusive && testimony.isFatal;
    yield cause(problem, {
      id: `pods/${fault.id}`,
      ...accusationOf(patient, testimony, fault.predicate),
      evidence: [testimony.source, code === undefined ? undefined : exit?.key('exitCode')],
      rank: isProof ? 'mechanism' : 'fallback',
      fix: remedyFor(patient, fault),
      avoid: fault.avoid ? [disruptive(fault.avoid)] : [NO_RESTART],
      collect: isProof ? [] : collect,
    });
  } else if (code === 0) {
    yield cause(problem, {
      id: 'pods/exits-at-once',
      subject,
      title: `${who} finishes, and is restarted because it is meant to keep running`,
      statement: 'it exits with code 0',
      evidence: [exit],
      rank: 'fallback',
      fix: [
        ...changeTemplate(cluster, pod, 'Keep its program in the foreground, or move one-off work to a Job,'),
        watchPods(pod),
      ],
      collect,
    });
  }
  const hasLog = logsOfContainer(cluster, pod, container).length > 0;
  yield deadEnd(problem, {
    id: 'pods/crash-unexplained',
    subject,
    title: `${who} ${ending || 'dies'}, and its log ${hasLog ? 'does not say why' : 'was not collected'}`,
    statement: ending ? `it ${ending}` : patient.statement,
    evidence: exit?.exists ? [exit] : patient.evidence,
    collect,
  });
}

const NO_RESTART = disruptive(
  'Deleting the pod does not help: its replacement fails the same way, and the logs are lost.',
);

export function remedyFor(
  { cluster, pod }: Patient,
  fault: Pick<Fault, 'remedy' | 'isInSpec' | 'avoid'> = UNKNOWN_FAULT,
): Advice[] {
  if (fault.isInSpec) return [...changeTemplate(cluster, pod, fault.remedy), watchPods(pod)];
  const settings = readOnly('See the settings and volumes that the pod runs with.', kubectl('get', pod, '-o', 'yaml'));
  return [settings, (fault.avoid ? disruptive : reversible)(`${fault.remedy}.`), watchPods(pod)];
}
