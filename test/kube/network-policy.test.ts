import { expect, it } from 'vitest';
import { judge } from '../../src/kube/network-policy.ts';
import { parseSelector } from '../../src/kube/selectors.ts';

const reader = (labels) => (key) => (labels ? (labels[key] ?? null) : undefined);
const party = (namespace, app, team?) => ({
  ip: '10.1.0.5',
  pod: { namespace, label: reader({ app }), namespaceLabel: reader(team && { team }) },
});
const web = party('shop', 'web', 'sales');
const pods = parseSelector('app=web');
const namespaces = parseSelector('team=sales');
const tcp = (port, endPort?) => ({ ports: [{ protocol: 'TCP', port, endPort }] });
const block = { cidr: '10.0.0.0/8', except: ['10.9.0.0/16'] };

it.each([
  ['an empty rule', {}, web, true],
  ['a pod selector, which stays in its namespace', { peers: [{ pods }] }, web, false],
  ['both selectors', { peers: [{ pods, namespaces }] }, web, true],
  ['both selectors and another pod', { peers: [{ pods, namespaces }] }, party('shop', 'cart', 'sales'), false],
  ['a namespace whose labels are unknown', { peers: [{ namespaces }] }, party('shop', 'web'), undefined],
  ['a range of ports', tcp(5000, 6000), web, true],
  ['a named port', tcp('sql'), web, true],
  ['another port', tcp(80), web, false],
  ['a block', { peers: [{ block }] }, { ip: '10.1.0.5' }, true],
  ["a block's exception", { peers: [{ block }] }, { ip: '10.9.0.5' }, false],
  ['a block that covers a pod', { peers: [{ block }] }, web, undefined],
])('judges %s', (_, rule, from, isAllowed) => {
  const denyAll = { namespace: 'data', pods: [], ingress: [] };
  const allow = { ...denyAll, ingress: [{ peers: [], ports: [], ...rule }] };
  const connection = { from, to: party('data', 'db'), protocol: 'TCP', port: 5432, portName: 'sql' };
  expect(judge([denyAll, allow], 'ingress', connection).isAllowed).toBe(isAllowed);
  expect(judge([denyAll, allow], 'egress', connection).isAllowed).toBe(true);
});
