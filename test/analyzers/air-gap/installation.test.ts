import { installation } from '../../../analyzers/air-gap/installation.ts';
import { Kinds } from '../../../src/kube/kinds.ts';
import { describeAnalyzer } from '../../support/analyzer-tester.ts';
import { object } from '../../support/objects.ts';
import { dying } from '../../support/platform.ts';
import { created } from '../../support/pod-states.ts';

const csv = (status, ...changes) =>
  object(
    Kinds.ClusterServiceVersion,
    'ops/backup.v1.2.0',
    { spec: { install: { spec: { deployments: [{ name: 'manager' }] } } }, status },
    ...changes,
  );

describeAnalyzer(installation, {
  fires: {
    'an operator that crashes': {
      given: [csv({ phase: 'Failed', message: 'install timeout' }), dying('ops/manager', 'panic: oops')],
      root: 'Pod ops/manager-7d9c8b6f5d-x2k4b',
      affects: ['ClusterServiceVersion ops/backup.v1.2.0'],
    },
    'a CRD that it requires': {
      given: [
        csv({
          phase: 'Pending',
          requirementStatus: [{ kind: 'CustomResourceDefinition', name: 'vaults.example.com', status: 'NotPresent' }],
        }),
      ],
      root: 'CustomResourceDefinition vaults.example.com',
    },
  },
  quiet: {
    'a copy': { given: [csv({ phase: 'Failed', reason: 'Copied' })] },
    'a fresh installation': { given: [csv({ phase: 'Installing' }, created('2m'))] },
    'an old plan': { given: [object(Kinds.InstallPlan, 'ops/install-x2k4b', { status: { phase: 'Failed' } })] },
  },
});
