import { subscription } from '../../../analyzers/air-gap/subscription.ts';
import { describeAnalyzer } from '../../support/analyzer-tester.ts';
import { subscriptionWith } from '../../support/platform.ts';

const unresolved = (path, message) => subscriptionWith(path, 'ResolutionFailed', message);
const NO_CHANNEL =
  'constraints not satisfiable: no operators found in channel stable of package backup in the catalog referenced by subscription backup, subscription backup exists';

describeAnalyzer(subscription, {
  fires: {
    'one wrong channel fails the namespace': {
      given: [unresolved('ops/backup', NO_CHANNEL), unresolved('ops/audit', NO_CHANNEL)],
      root: 'Subscription ops/backup',
      says: 'channel stable',
      affects: ['Subscription ops/audit'],
    },
    'a catalog that does not exist': {
      given: [
        subscriptionWith(
          'ops/backup',
          'CatalogSourcesUnhealthy',
          'targeted catalogsource openshift-marketplace/site missing',
        ),
      ],
      root: 'CatalogSource openshift-marketplace/site',
    },
    "another's catalog, in the older wording": {
      given: [unresolved('ops/backup', 'failed to populate resolver cache from source other/olm: refused')],
      root: 'CatalogSource olm/other',
      says: 'which it does not use',
    },
    'a leftover CSV': {
      given: [
        unresolved('ops/backup', 'clusterserviceversion backup.v1.2.0 exists and is not referenced by a subscription'),
      ],
      root: 'ClusterServiceVersion ops/backup.v1.2.0',
      avoid: 'CRDs',
    },
    'a bundle that did not unpack': {
      given: [subscriptionWith('ops/backup', 'BundleUnpackFailed', 'DeadlineExceeded')],
      root: 'Subscription ops/backup',
      confidence: 'likely',
    },
  },
  quiet: {
    'a plan that awaits approval': {
      given: [subscriptionWith('ops/backup', 'InstallPlanPending', 'RequiresApproval')],
    },
  },
});
