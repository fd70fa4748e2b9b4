import { gateUncollected } from '../../../analyzers/gates/uncollected.ts';
import { describeAnalyzer } from '../../support/analyzer-tester.ts';
import { deployment } from '../../support/objects.ts';
import { callFailed, dying, service, webhook } from '../../support/platform.ts';
import { refused } from '../../support/pod-states.ts';

const blocked = (why) => [
  service('policy/guard'),
  deployment('policy/guard').all,
  refused('shop/web', callFailed('guard', 'policy/guard', why)),
];
const UNKNOWN = 'x509: certificate signed by unknown authority';

describeAnalyzer(gateUncollected, {
  fires: {
    'an untrusted webhook': {
      given: blocked(UNKNOWN),
      root: 'Service policy/guard',
      cause: 'gates/untrusted',
      collect: 'validatingwebhookconfigurations',
    },
    'an untrusted webhook while the injector is down': {
      given: [blocked(UNKNOWN), dying('cert-manager/cainjector', 'panic: oops')],
      root: 'Pod cert-manager/cainjector-7d9c8b6f5d-x2k4b',
    },
    'a timeout on ready pods': {
      given: blocked('context deadline exceeded'),
      root: 'Service policy/guard',
      cause: 'gates/unreachable',
    },
    'a well-known API whose usual server is down': {
      given: [
        dying(
          'ops/scaler',
          'fatal: unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: stale GroupVersion discovery: metrics.k8s.io/v1beta1',
        ),
        dying('kube-system/metrics-server', 'panic: oops'),
      ],
      root: 'Pod kube-system/metrics-server-7d9c8b6f5d-x2k4b',
      affects: ['Deployment ops/scaler'],
    },
  },
  quiet: {
    'a webhook that was collected': { given: [webhook('guard', 'policy/guard'), blocked(UNKNOWN)], incidents: 1 },
  },
});
