import {
  cause,
  defineAnalyzer,
  focusOn,
  readOnly,
  ref,
  reversible,
  type Cluster,
  type ObjectRef,
  type Problem,
  type Signature,
  type Finding,
} from '../../../src/contract/index.ts';
import { Kinds } from '../../../src/kube/kinds.ts';
import { fingerprintOf } from '../../../src/messages/errors/fingerprint.ts';
import { fromField, fromLine, type LoggedMessage } from '../../../src/messages/message.ts';
import { isAtEnd, matchesIn } from '../../../src/views/logs.ts';
import { diagnose, IGNITION_FAULTS, meaningsOf } from './faults.ts';
import { journalsOfUnit } from './install.ts';

const ignitionFails: Signature = {
  id: 'install/ignition-fails',
  literals: ['GET error: '],
  pattern: /GET error: Get "?https:\/\/[\w.-]{1,253}:22623\/config\/master/,
};

export const installHosts = defineAnalyzer({
  id: 'install/hosts',
  summary:
    'A machine of an install cannot fetch its Ignition configuration, or fails the validations of an agent-based install.',
  description:
    "Reads the end of a control-plane machine's console, and the host table of an agent-gather. Quiet for workers, which " +
    'get no configuration until the bootstrap is over, and for a host that only shares the fate of its cluster.',
  causes: {
    ...meaningsOf(IGNITION_FAULTS.slice(1)),
    'install/host-not-valid': 'A host of an agent-based install fails a validation, or stops with an error.',
  },
  signatures: [ignitionFails],

  kinds: [Kinds.Node, Kinds.InstallHost],
  explain: {
    failing: (failing, cluster) =>
      failing.object.kind === Kinds.Node.kind
        ? diagnose(
            failing,
            IGNITION_FAULTS,
            ignitionErrors(cluster).filter((error) => machineOf(error).name === failing.object.name),
            'does not get through Ignition',
          )
        : explainHost(failing, cluster),
  },
});

const ignitionErrors = (cluster: Cluster): LoggedMessage[] =>
  matchesIn(journalsOfUnit(cluster, 'console'), ignitionFails)
    .filter((match) => isAtEnd(match))
    .map((match) => fromLine({ log: match.log, line: match.last, match }));

const machineOf = ({ logged }: LoggedMessage): ObjectRef => ref(Kinds.Node, logged.log.origin.node ?? '');

export const machinesWithoutIgnition = (cluster: Cluster): ObjectRef[] => ignitionErrors(cluster).map(machineOf);

function* explainHost(failing: Problem, cluster: Cluster): Iterable<Finding> {
  const host = cluster.get(failing.object)?.at('data');
  if (!host) return;
  const [validation] = host.key('failedValidations').items();
  const message = fromField('status', validation ?? host.key('info'));
  yield cause(failing, {
    id: 'install/host-not-valid',
    subject: fingerprintOf(message.text).slice(0, 80),
    title: `a host reports "${message.text}"`,
    statement: `is ${host.key('status').string() ?? 'not ready'}`,
    evidence: [focusOn(message, message.text)],
    fix: [
      reversible(
        'Correct what the message names, on the host or in its network. Validations are repeated by themselves; a host in error has to boot the image again.',
      ),
      readOnly('Follow it with "openshift-install agent wait-for bootstrap-complete".'),
    ],
  });
}
