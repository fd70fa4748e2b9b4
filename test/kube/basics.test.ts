import { expect, it } from 'vitest';
import { formatAge, parseDuration } from '../../src/kube/durations.ts';
import { guessPlural } from '../../src/kube/kinds.ts';
import { parseQuantity } from '../../src/kube/quantities.ts';
import { formatSelector, matchesSelector, parseSelector } from '../../src/kube/selectors.ts';
import { compareVersions, parseVersion } from '../../src/kube/versions.ts';

it.each(['119s', '5m30s', '179m', '3h20m', '47h', '2d5h', '400d', '2y10d'])(
  'prints the age %s as kubectl does',
  (age) => {
    expect(formatAge(parseDuration(age))).toBe(age);
  },
);

it.each(['', '5', '5 m', '<unknown>'])('takes "%s" for no duration', (text) => {
  expect(parseDuration(text)).toBeUndefined();
});

it('reads quantities', () => {
  expect(['500m', '2Gi', '1e3', '1E', 'lots'].map(parseQuantity)).toEqual([0.5, 2 ** 31, 1000, 1e18, undefined]);
});

it('orders versions by number, whatever a vendor appends', () => {
  expect(compareVersions(parseVersion('v1.9.3+abc'), parseVersion('1.10'))).toBeLessThan(0);
});

it('guesses plurals as the API does', () => {
  expect(['Ingress', 'Policy', 'Gateway', 'Endpoints'].map(guessPlural)).toEqual([
    'ingresses',
    'policies',
    'gateways',
    'endpoints',
  ]);
});

it('reads, prints and evaluates selectors in three values', () => {
  const text = 'app=web,tier notin (db,cache),!canary';
  const selector = parseSelector(text);
  const on = (labels) => matchesSelector(selector, (key) => labels[key]);
  expect(formatSelector(selector)).toBe(text);
  expect(on({ app: 'web', tier: null, canary: null })).toBe(true);
  expect(on({ app: 'web' })).toBeUndefined();
  expect(on({ app: 'cart' })).toBe(false);
  expect(parseSelector('app=(')).toBeUndefined();
});
