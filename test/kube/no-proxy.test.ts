import { expect, it } from 'vitest';
import { bypassFor } from '../../src/kube/no-proxy.ts';

it.each([
  ['example.com', 'example.com', true],
  ['example.com', 'a.EXAMPLE.com', true],
  ['example.com', 'badexample.com', false],
  ['.example.com', 'example.com', false],
  ['*.example.com', 'a.example.com', true],
  ['a, *', 'anything', true],
  ['', '127.0.0.2', true],
  ['10.0.0.0/8', '10.200.0.1', true],
  ['10.0.0.0/8', '11.0.0.1', false],
  ['10.0.0.0/8', 'db.internal', false],
  ['10.0.0.0/99', '10.0.0.0', false],
  ['10.0.*', '10.0.0.1', false],
  ['fd00::/64', 'fd00:0:0:0:1::2', true],
  ['fd00::/64', 'fd01::2', false],
  ['example.com:443', 'example.com', true],
  ['example.com:8443', 'example.com', false],
])('NO_PROXY=%s lets %s:443 go direct: %s', (list, host, isDirect) => {
  expect(bypassFor(list, host, 443) !== undefined).toBe(isDirect);
});
