import fc from 'fast-check';
import glob from 'fast-glob';
import { describe, expect, it } from 'vitest';
import { runAnalysis } from '../../src/analyze.ts';
import { nameOf, objectKey } from '../../src/contract/index.ts';
import { DEFAULT_LIMITS, readInput } from '../../src/input/index.ts';

async function filesOf(archive) {
  const files = {};
  const file = async (one) => void (files[one.path] = (await one.whole()).toString());
  await readInput(archive, { ignores: () => false, file, unreadable() {}, damage() {} }, { limits: DEFAULT_LIMITS });
  return files;
}

const analyse = (files) => runAnalysis([{ name: 'sample', files }]);

const outline = ({ report }) =>
  report.incidents.map(({ id, severity, confidence, roots, affected, chain }) => ({
    id,
    severity,
    confidence,
    roots: roots.map(nameOf),
    chain: chain.map(({ object }) => nameOf(object)),
    affected: affected.map(nameOf).sort(),
  }));

describe('renaming an application renames the diagnosis and changes nothing else', () => {
  const name = fc.stringMatching(/^[a-z]{3}q[aeiou][a-z]{1,4}$/);
  const sortedAffected = (incidents) =>
    incidents.map((incident) => ({ ...incident, affected: incident.affected.toSorted() }));

  it.each([
    ['samples/ticket/before.tar.gz', ['billing', 'ledger']],
    ['samples/hosted-cluster-deletion.tar.xz', ['demo']],
    ['samples/stuck-deletion.tar.gz', ['istio-system', 'shop']],
    ['samples/blocked-drain.tar.gz', ['devqa', 'legacy', 'shop']],
  ])('%s', async (sample, words) => {
    const files = await filesOf(sample);
    const original = JSON.stringify(outline(await analyse(files)));
    expect(original).toContain(words[0]);
    await fc.assert(
      fc.asyncProperty(fc.uniqueArray(name, { minLength: words.length, maxLength: words.length }), async (names) => {
        const rename = (text) => text.replace(new RegExp(words.join('|'), 'g'), (word) => names[words.indexOf(word)]);
        const renamed = Object.fromEntries(Object.entries(files).map((entry) => entry.map(rename)));
        expect(outline(await analyse(renamed))).toEqual(sortedAffected(JSON.parse(rename(original))));
      }),
      { seed: 11, numRuns: 3 },
    );
  });
});

describe('removing a file proves nothing', () => {
  it.each(glob.sync(['samples/*.tar.*', 'samples/ticket/before.tar.gz']))(
    '%s',
    async (sample) => {
      const files = await filesOf(sample);
      const whole = await analyse(files);
      const [cluster] = whole.capture.clusters;
      const objects = cluster.kinds().flatMap((kind) => cluster.list(kind));
      const isProven = ({ confidence }) => confidence === 'proven';
      const provenRoots = new Set(whole.report.incidents.filter(isProven).flatMap(({ roots }) => roots.map(objectKey)));

      // The files that the diagnosis rests on, and some others.
      const involved = whole.report.incidents.flatMap(({ chain }) => chain);
      const telling = involved.flatMap(({ object, evidence }) => [
        ...evidence.map(({ file }) => file),
        ...(cluster.get(object)?.observations ?? []).map(({ source }) => source.path),
      ]);
      const others = fc.sample(fc.constantFrom(...Object.keys(files)), { seed: 13, numRuns: 8 });

      for (const removed of new Set([...telling, ...others])) {
        const { report, capture } = await analyse(
          Object.fromEntries(Object.entries(files).filter(([path]) => path !== removed)),
        );
        const provenAbsent = objects.filter((object) => capture.clusters[0].lookup(object).confidence === 'proven');
        expect(provenAbsent.map(nameOf), `absent without ${removed}`).toEqual([]);
        const newlyProven = report.incidents
          .filter(isProven)
          .filter(({ roots }) => !provenRoots.has(objectKey(roots[0])));
        expect(
          newlyProven.map(({ id }) => id),
          `proven without ${removed}`,
        ).toEqual([]);
      }
    },
    180_000,
  );
});
