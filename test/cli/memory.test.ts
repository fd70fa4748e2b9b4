import { expect, test } from 'vitest';
import { gatherlens, scratch } from '../support/cli.ts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');
const inSmallHeap = (...args) => gatherlens(...args, { env: { NODE_OPTIONS: '--max-old-space-size=256' } });

const pod = (index) =>
  `- apiVersion: v1\n  kind: Pod\n  metadata:\n    name: p${index}\n    uid: a\n  status:\n    phase: Pending\n`;

test.each([
  ['a list', () => `apiVersion: v1\nitems:\n${times(400_000, pod)}kind: PodList\n`],
  [
    'a table',
    () => `NAME   READY   STATUS   RESTARTS   AGE\n${times(250_000, (n) => `p${n}   0/1   Error   1   2d\n`)}`,
  ],
])('%s that would fill the heap is refused with the flag to raise', (_, make) => {
  const { status, stderr } = inSmallHeap(scratch({ input: make() })('input'));
  expect(stderr).toMatch(/^The input needs more than .* NODE_OPTIONS=--max-old-space-size=\d+\.$/m);
  expect(status).toBe(2);
});

test.each([
  [
    'yaml',
    () => `apiVersion: a.io/v1\nkind: T\nmetadata:\n  name: t\n  uid: a\nstatus:\n  x:\n${'  - {}\n'.repeat(5e6)}`,
  ],
  ['json', () => `{"apiVersion":"a.io/v1","kind":"T","metadata":{"name":"t"},"status":[${'{},'.repeat(1e7)}{}]}`],
])('a value in %s that is too large to parse costs only itself', (ending, make) => {
  const huge = scratch({ [`huge.${ending}`]: make() })(`huge.${ending}`);
  const { stdout } = inSmallHeap('samples/ticket/before.tar.gz', huge, '--format', 'json');
  const { incidents, coverage } = JSON.parse(stdout);
  expect(incidents[0].title).toContain('worker-3 cannot be drained');
  expect(coverage.skipped).toContainEqual(
    expect.objectContaining({ reason: expect.stringMatching(/too large to parse.*--max-old-space-size/) }),
  );
});
