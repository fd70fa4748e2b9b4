import { routeAdmission } from '../../../analyzers/network/route-admission.ts';
import { Kinds } from '../../../src/kube/kinds.ts';
import { describeAnalyzer } from '../../support/analyzer-tester.ts';
import { condition, object } from '../../support/objects.ts';

const refusal = condition('Admitted', false, {
  reason: 'HostAlreadyClaimed',
  message: 'route old already exposes shop.example.com and is older',
});
const route = (...verdicts) =>
  object(Kinds.Route, 'shop/front', { status: { ingress: verdicts.map((one) => ({ conditions: [one] })) } });

describeAnalyzer(routeAdmission, {
  fires: {
    'a host that is taken': { given: [route(refusal)], root: 'Route shop/front', says: 'already holds its host' },
  },
  quiet: { 'another router admits it': { given: [route(refusal, condition('Admitted', true))] } },
});
