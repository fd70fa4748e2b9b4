import { catalog } from '../../../analyzers/air-gap/catalog.ts';
import { describeAnalyzer } from '../../support/analyzer-tester.ts';
import { pod } from '../../support/objects.ts';
import { catalogSource, dyingPod } from '../../support/platform.ts';
import { created, unready } from '../../support/pod-states.ts';

describeAnalyzer(catalog, {
  fires: {
    'a pod that crashes': {
      given: [
        catalogSource('site', 'TRANSIENT_FAILURE'),
        dyingPod('openshift-marketplace/site-x2k4b', 'fatal: cache requires rebuild'),
      ],
      root: 'Pod openshift-marketplace/site-x2k4b',
      affects: ['CatalogSource openshift-marketplace/site'],
    },
    'a pod that cannot be created': {
      given: [
        catalogSource('site', undefined, {
          status: { reason: 'RegistryServerError', message: "couldn't ensure registry server" },
        }),
      ],
      root: 'CatalogSource openshift-marketplace/site',
      cause: 'air-gap/catalog-rejected',
    },
  },
  quiet: {
    'a pod that is being replaced': {
      given: [
        catalogSource('site', 'TRANSIENT_FAILURE'),
        pod('openshift-marketplace/site-x2k4b', unready('10s'), created('10s')),
      ],
    },
  },
});
