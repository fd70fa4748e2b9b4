import { operatorGroup } from '../../../analyzers/air-gap/operator-group.ts';
import { Kinds } from '../../../src/kube/kinds.ts';
import { describeAnalyzer } from '../../support/analyzer-tester.ts';
import { object } from '../../support/objects.ts';
import { created } from '../../support/pod-states.ts';

const csv = (name, reason) =>
  object(Kinds.ClusterServiceVersion, `ops/${name}.v1.0.0`, {
    status: { phase: reason ? 'Failed' : 'Succeeded', reason },
  });
const groups = [object(Kinds.OperatorGroup, 'ops/first'), object(Kinds.OperatorGroup, 'ops/second', created('1h'))];

describeAnalyzer(operatorGroup, {
  fires: {
    'a second group': {
      given: [groups, csv('backup', 'TooManyOperatorGroups'), csv('audit', 'TooManyOperatorGroups')],
      root: 'OperatorGroup ops/second',
      says: 'beside first',
    },
    'no group': {
      given: [csv('backup', 'NoOperatorGroup')],
      root: 'ClusterServiceVersion ops/backup.v1.0.0',
      cause: 'air-gap/operator-group',
    },
  },
  quiet: { 'an operator that is installed': { given: [groups[0], csv('backup', undefined)] } },
});
