import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { runAnalysis } from '../../src/analyze.ts';
import { InputError } from '../../src/input/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { fixture, tarOf, zipOf } from '../input/archives.ts';
import { complete, dump, log } from '../support/dump.ts';
import { crashing, deployment, node, pod, waiting } from '../support/objects.ts';
import { bare, json, typedList, under } from './support.ts';

const api = deployment('shop/api', [crashing(), crashing()]);
const web = deployment('shop/web', [
  waiting('ImagePullBackOff', 'Back-off pulling image "registry.example.com/app:1"'),
]);
const FILES = {
  ...under(
    'inspect',
    dump(
      node('worker-1'),
      api.all,
      web.all,
      complete(Kinds.Pod, 'shop'),
      log(api.pods[0], ['panic: no café'], { previous: true }),
    ),
  ),
  'inspect/etcd_info/endpoint_health.json': '[{"health":true}]',
  'inspect/monitoring/alerts.json': json({
    status: 'success',
    data: { alerts: [{ labels: { alertname: 'Watchdog' } }] },
  }),
  'bundle/cluster-resources/pods/db.json': json(typedList(Kinds.Pod, pod('db/sql'), pod('db/copy'))),
  'insights/config/node/worker-1.json': json(bare(node('worker-1'))),
  'stream.txt': `${json(typedList(Kinds.Node, node('worker-1')))}==== START logs for container app of pod db/sql ====\nready\n==== END logs for container app of pod db/sql ====\n`,
};

const CONTAINERS = [
  async (files) => files,
  async (files) => ({ in: await tarOf(files) }),
  async (files) => ({ in: gzipSync(await tarOf(files)) }),
  async (files) => ({ in: zipOf(files) }),
  async (files) => ({ in: zipOf({ in: gzipSync(await tarOf(files)) }, { method: 0 }) }),
];
const crlf = (text) => text.replaceAll('\n', '\r\n');
const SAVINGS = [
  (text) => text,
  crlf,
  (text) => `\ufeff${text}`,
  (text) => Buffer.from(`\ufeff${crlf(text)}`, 'utf16le'),
  (text) => Buffer.from(crlf(text), 'latin1'),
  (text) => gzipSync(text),
];

const run = async (files) => (await runAnalysis([{ name: 'test', files }])).report;
const incidentsOf = async (files) => JSON.stringify((await run(files)).incidents).replaceAll('in!/', '');

it('file order, container and the way that each file was saved do not change the incidents', async () => {
  const expected = await incidentsOf(FILES);
  expect(JSON.parse(expected)).toHaveLength(2);
  const paths = Object.keys(FILES);
  const order = fc.shuffledSubarray(paths, { minLength: paths.length });
  const savings = fc.array(fc.constantFrom(...SAVINGS), { minLength: paths.length, maxLength: paths.length });
  const property = fc.asyncProperty(order, savings, fc.constantFrom(...CONTAINERS), async (shuffled, saves, pack) => {
    const files = Object.fromEntries(shuffled.map((path, index) => [path, saves[index](FILES[path])]));
    expect(await incidentsOf(await pack(files))).toBe(expected);
  });
  await fc.assert(property, { seed: 3, numRuns: 30 });
});

const place = fc.integer({ min: 0, max: 9999 }).map((share) => (bytes) => Math.floor((share / 10_000) * bytes.length));
const harm = fc.oneof(
  place.map((at) => (bytes) => bytes.subarray(0, at(bytes))),
  fc.tuple(place, fc.uint8Array({ minLength: 1 }), fc.nat(40)).map(
    ([at, junk, lost]) =>
      (bytes) =>
        Buffer.concat([bytes.subarray(0, at(bytes)), junk, bytes.subarray(at(bytes) + lost)]),
  ),
  fc.tuple(place, fc.nat(7)).map(
    ([at, bit]) =>
      (bytes) =>
        bytes.map((byte, index) => (index === at(bytes) ? byte ^ (1 << bit) : byte)),
  ),
);

it('no harm to one file crashes the run or fails an analyzer', async () => {
  const property = fc.asyncProperty(fc.constantFrom(...Object.keys(FILES)), harm, async (path, damage) => {
    const { coverage } = await run({ ...FILES, [path]: damage(Buffer.from(FILES[path])) });
    expect(coverage.failedAnalyzers).toEqual([]);
  });
  await fc.assert(property, { seed: 5, numRuns: 80 });
});

it('no harm to an archive gives anything but a report or a refusal', async () => {
  const written = await Promise.all(CONTAINERS.slice(1).map(async (pack) => (await pack(FILES)).in));
  const archives = [...written, ...['xz', 'zst', 'bz2'].map((extension) => fixture(`dump.tar.${extension}`))];
  const property = fc.asyncProperty(fc.nat(archives.length - 1), harm, async (index, damage) => {
    const outcome = await run({ in: damage(archives[index]) }).catch((error) => error);
    if (!(outcome instanceof InputError)) expect(outcome).toHaveProperty('verdict');
  });
  await fc.assert(property, { seed: 7, numRuns: 80 });
});

it('a tar that is cut anywhere says so first, and is never healthy', async () => {
  const tar = await tarOf(dump(node('worker-1'), deployment('shop/web').all));
  expect((await run({ in: tar })).verdict).toBe('healthy');
  const property = fc.asyncProperty(fc.integer({ min: 3000, max: tar.length - 513 }), async (length) => {
    const { verdict, coverage } = await run({ in: tar.subarray(0, length) });
    expect(verdict).toBe('inconclusive');
    expect(coverage.warnings[0]).toContain('cut short');
  });
  await fc.assert(property, { seed: 11, numRuns: 60 });
});
