import { serviceMismatch } from '../../../analyzers/network/service-mismatch.ts';
import { Kinds } from '../../../src/kube/kinds.ts';
import { describeAnalyzer } from '../../support/analyzer-tester.ts';
import { complete } from '../../support/dump.ts';
import { deployment } from '../../support/objects.ts';
import { dying, service } from '../../support/platform.ts';
import { container } from '../../support/pod-states.ts';

const web = [
  deployment('shop/web', [container({ ports: [{ name: 'http', containerPort: 8080 }] })]).all,
  complete(Kinds.Pod, 'shop'),
];
const forwarding = (targetPort) => service('shop/web', { spec: { ports: [{ port: 80, targetPort }] } });

describeAnalyzer(serviceMismatch, {
  fires: {
    'a selector that misses its namesake': {
      given: [web, service('shop/web', { spec: { selector: { app: 'website' } } })],
      root: 'Service shop/web',
      cause: 'network/selector-matches-nothing',
      says: 'have app=web',
    },
    'a named port that no pod has': {
      given: [web, forwarding('metrics')],
      root: 'Service shop/web',
      cause: 'network/target-port-matches-nothing',
      confidence: 'proven',
    },
    'a numeric port that a caller is refused at': {
      given: [web, forwarding(80), dying('shop/cart', 'fatal: dial tcp web.shop.svc:80: connect: connection refused')],
      root: 'Service shop/web',
      cause: 'network/target-port-matches-nothing',
      confidence: 'likely',
    },
  },
  quiet: {
    'an undeclared numeric port that nobody complains of': { given: [web, forwarding(9090)] },
    'a standby Service beside the live one': {
      given: [
        web,
        forwarding('http'),
        service('shop/web-preview', { spec: { selector: { app: 'web', track: 'next' } } }),
      ],
    },
    'a Service with nothing like it': { given: [web, service('shop/legacy')] },
  },
});
