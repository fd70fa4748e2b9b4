import { expect } from 'vitest';
import { runningDenied } from '../../../analyzers/rbac/running-denied.ts';
import { describeAnalyzer } from '../../support/analyzer-tester.ts';
import { log } from '../../support/dump.ts';
import { ago, deployment } from '../../support/objects.ts';
import { ALL_RBAC, binding, controller, forbidden, repeated, role, rule } from '../../support/rbac.ts';

const OPERATOR = 'dns/zone-operator';
const cannot = (verb, resource, account = OPERATOR, where = {}) =>
  `E0310 reflector.go:150] ${forbidden(account, verb, resource, where)}`;
const cannotList = cannot('list', 'zones.dns.example.com');
const old = deployment(OPERATOR, [{ spec: { serviceAccountName: 'zone-operator' } }]);

describeAnalyzer(runningDenied, {
  fires: {
    'an operator that cannot fill its cache': {
      given: [
        controller(OPERATOR, repeated(cannotList)),
        role('zone-operator', [rule('list watch', 'zones.dns.example.com')]),
        ALL_RBAC,
      ],
      root: 'ClusterRoleBinding zone-operator',
      chain: ['Deployment', 'Pod', 'ServiceAccount', 'ClusterRoleBinding'],
      confidence: 'proven',
    },
    'an operator that cannot take its lease': {
      given: [
        controller(
          OPERATOR,
          repeated(cannot('get', 'leases.coordination.k8s.io', OPERATOR, { namespace: 'dns', name: 'lock' })),
        ),
      ],
      root: 'ServiceAccount dns/zone-operator',
      confidence: 'unresolved',
    },
    'an exporter that may not see one kind': {
      given: [controller('mon/exporter', repeated(cannot('list', 'ingresses.networking.k8s.io', 'mon/exporter')))],
      note: 'rbac/repeated-denial',
    },
    'an operator that may not write events': {
      given: [controller(OPERATOR, repeated(cannot('create', 'events', OPERATOR, { namespace: 'dns' })))],
      note: 'rbac/repeated-denial',
    },
  },
  quiet: {
    'a burst at start-up': { given: [controller(OPERATOR, [...repeated(cannotList, 4), 'Starting workers'])] },
    'denials that ended hours ago': { given: [old.all, log(old.pods[0], repeated(cannotList), { endedAgo: '3h' })] },
    'denials that the roles now allow': {
      given: [
        controller(OPERATOR, repeated(cannotList)),
        role('zone-operator', [rule('list', 'zones.dns.example.com')]),
        binding('zone-operator', 'zone-operator', [OPERATOR]),
      ],
    },
    'a pod that has just started': {
      given: [controller(OPERATOR, repeated(cannotList), { metadata: { creationTimestamp: ago('1m') } })],
    },
    'the denials of its clients': {
      given: [controller(OPERATOR, repeated(cannot('list', 'pods', 'shop/web')))],
      check: ({ notes }) => expect(notes).toEqual([]),
    },
  },
});
