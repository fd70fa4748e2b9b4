import { expect, it } from 'vitest';
import { compare } from '../../src/diff/compare.ts';
import { renderDiff } from '../../src/diff/render.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { gatherlens, scratch } from '../support/cli.ts';
import { diagnose } from '../support/diagnose.ts';
import { complete } from '../support/dump.ts';
import { crashing, deployment, node, object, waiting } from '../support/objects.ts';

const lists = [Kinds.Pod, Kinds.Deployment, Kinds.Secret].map((kind) => complete(kind, 'shop'));
const shop = (...pods) => [deployment('shop/web', pods).all, lists];
const lacksSecret = waiting('CreateContainerConfigError', 'secret "db" not found');
const secret = object(Kinds.Secret, 'shop/db');

const diffOf = async (before, after) => compare(await diagnose(before), await diagnose(after));
const outcomes = (diff) =>
  ['new', 'moved', 'unchanged', 'notChecked', 'resolved'].flatMap((outcome) => diff[outcome].map(() => outcome));

it.each([
  ['resolved', shop(lacksSecret), [shop({}), secret]],
  ['new', shop({}), shop(lacksSecret)],
  ['unchanged', shop(crashing(), {}), shop({}, crashing())],
  ['moved', shop(lacksSecret), [shop(crashing()), secret]],
  ['notChecked', shop(lacksSecret), deployment('other/web').all],
  ['notChecked', shop(lacksSecret), deployment('shop/web').all],
])('calls an incident %s (%#)', async (outcome, before, after) => {
  expect(outcomes(await diffOf(before, after))).toEqual([outcome]);
});

it.each([
  ['of another cluster', ({ clusters: [cluster] }) => (cluster.name = 'test'), 'is of test'],
  ['older', ({ clusters: [cluster] }) => (cluster.capturedAt = '2001-01-01T00:00:00Z'), 'older'],
  ['anonymized', ({ redaction }) => (redaction.anonymized = {}), 'anonymized'],
  ['in doubt', ({ coverage }) => coverage.doubts.push('Part of the input was lost.'), 'was lost'],
])('calls nothing resolved if the second capture is %s', async (_, spoil, reason) => {
  const reports = [await diagnose(shop(lacksSecret)), await diagnose(shop({}), secret)];
  for (const { clusters, incidents, coverage } of reports) {
    Object.assign(clusters[0], { name: 'prod', captureTimeKnown: true });
    for (const part of [...incidents, ...coverage.kinds]) part.cluster = 'prod';
  }
  expect(outcomes(compare(...reports))).toEqual(['resolved']);
  spoil(reports[1]);
  expect(compare(...reports).notChecked[0].reason).toContain(reason);
});

it('tells changes of nodes, and takes none that was not collected for gone', async () => {
  const version = (kubeletVersion) => ({ status: { nodeInfo: { kubeletVersion } } });
  const before = [node('a', version('v1.30.1')), node('b', version('v1.30.1'))];
  const changed = async (...after) =>
    (await diffOf(before, after)).changes
      .filter(({ object }) => object)
      .map(({ object, after }) => `${object.name} ${after}`);
  expect(await changed(node('a', version('v1.31.0')))).toEqual(['a Ready, v1.31.0']);
  expect(await changed(before[0], complete(Kinds.Node))).toEqual(['b not there']);
});

it('keeps a name from the dump as text in Markdown', async () => {
  const diff = await diffOf(shop({}), shop(lacksSecret));
  diff.new[0].title = 'ping @everyone <b>';
  expect(renderDiff(diff, 'markdown')).toContain('- ping `@everyone` `<b>`');
});

it('takes saved reports as it takes dumps, and fails only on new incidents', () => {
  const [before, after] = ['before', 'after'].map((name) => `samples/ticket/${name}.tar.gz`);
  const path = scratch();
  gatherlens(after, '-o', path('after.json'));
  const repaired = gatherlens('diff', before, path('after.json'), '--format', 'json', '--fail-on', 'minor');
  expect(repaired.status).toBe(0);
  expect(outcomes(JSON.parse(repaired.stdout))).toEqual(['resolved']);
  expect(gatherlens('diff', path('after.json'), before, '--fail-on', 'minor').status).toBe(1);
});
