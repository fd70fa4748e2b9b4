import { dump as toYaml } from 'js-yaml';
import { guessPlural, Kinds } from '../../src/kube/kinds.ts';
import { file } from './dump.ts';
import { condition, deployment, object, terminating } from './objects.ts';

export const POSTGRES = { group: 'postgresql.cnpg.io', kind: 'Database' };
export const TOPIC = { group: 'kafka.strimzi.io', kind: 'KafkaTopic' };

export const definition = ({ group, kind }, ...changes) =>
  object(
    Kinds.CustomResourceDefinition,
    `${guessPlural(kind)}.${group}`,
    { spec: { group, scope: 'Namespaced', names: { kind, plural: guessPlural(kind) } } },
    ...changes,
  );

export const topic = (path, since = '2h', ...changes) =>
  object(TOPIC, path, terminating(since, 'strimzi.io/topic-operator'), ...changes);

export const topicOperator = (podChanges = [{}]) => deployment('strimzi/strimzi-cluster-operator', podChanges);

/** A namespace that has been terminating for two hours, with these of its conditions True. */
export const dyingNamespace = (name, messages = {}) =>
  object(Kinds.Namespace, name, terminating('2h'), {
    spec: { finalizers: ['kubernetes'] },
    status: {
      phase: 'Terminating',
      conditions: Object.entries(messages).map(([type, message]) => condition(type, true, { message })),
    },
  });

/** A terminal session: each step is a command and what it printed, as text or as an object. */
export const pasted = (...steps) =>
  file(
    'pasted.txt',
    steps
      .map(([command, output = '']) =>
        `$ ${command}\n${typeof output === 'string' ? output : toYaml(output)}`.trimEnd(),
      )
      .join('\n') + '\n',
  );

/** The commands of an incident's fix that touch finalizers. */
export const finalizerPatches = ({ fix }) => fix.filter(({ command = '' }) => /patch .*finalizers/.test(command));
