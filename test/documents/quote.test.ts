import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SourceFile, splitDocuments } from '../../src/documents/index.ts';
import { DEFAULT_LIMITS } from '../../src/input/index.ts';
import { createRedactor, shortened } from '../../src/redact/index.ts';
import { expectQuoted } from '../support/diagnose.ts';

const source = new SourceFile(0, 'file', createRedactor());
const wrapped = (count) => 'error syncing the next layer: '.repeat(count);

function quote(text, focus?) {
  const evidence = source.quote({ text, line: 1 }, { start: 0, end: text.length }, focus);
  expectQuoted(evidence, { file: text });
  return evidence;
}

test('a value that turns out to be a credential is masked when the same lines are quoted again', () => {
  const redactor = createRedactor();
  const file = new SourceFile(0, 'file', redactor);
  const text = 'login as marmalade was refused';
  const quoted = () => file.quote({ text, line: 1 }, { start: 0, end: text.length }).quote;
  expect(quoted()).toBe(text);
  redactor.remember('password', 'marmalade');
  expect(quoted()).toBe('login as [redacted:secret] was refused');
});

describe('a long quotation', () => {
  test('keeps its start and the cause at its end', () => {
    expect(quote(`sync failed: ${wrapped(40)}no route to host`).quote).toMatch(
      /^sync failed: .* … .*no route to host$/,
    );
  });

  test('keeps the focus as well, also when it is shortened again', () => {
    const evidence = quote(`sync failed: ${wrapped(30)}quota exceeded: ${wrapped(30)}giving up`, 'quota exceeded');
    for (const text of [evidence.quote, shortened(evidence.quote, 120, evidence.focus)])
      expect(text).toMatch(/^sync failed: .*….*quota exceeded.*….*giving up$/);
  });

  test('finds a focus whose quotes the file escapes', () => {
    const text = JSON.stringify({ error: `${wrapped(30)}user "a" cannot list the nodes ${wrapped(30)}` });
    expect(quote(text, 'user "a" cannot list the nodes').quote).toContain('user \\"a\\" cannot list the nodes');
  });

  test('ends with the error, not with the stack trace after it', () => {
    const text = JSON.stringify({
      error: `${wrapped(30)}disk full`,
      stacktrace: 'main.run\n\t/src/a.go:1\n'.repeat(30),
    });
    expect(quote(text).quote).toMatch(/disk full"…$/);
  });

  test('starts at a focus that lies too many lines down', () => {
    const evidence = quote(`message: |\n${'  all is well\n'.repeat(100)}  disk full\n`, 'disk full');
    expect(evidence).toMatchObject({ line: 102, quote: 'disk full' });
  });
});

test('a shortened text fits, keeps its order, and splits no mask or character', () => {
  const words = fc.array(fc.constantFrom('a', 'word ', ' ', '😀', '[redacted:token]', 'FOCUS'), { size: 'large' });
  fc.assert(
    fc.property(words, fc.integer({ min: 1, max: 200 }), (parts, length) => {
      const text = parts.join('');
      const result = shortened(text, length, 'FOCUS');
      expect(result.length).toBeLessThanOrEqual(length);
      expect(result.replace(/\[redacted:token\]|😀/gu, '')).toMatch(/^[\w …]*$/);
      expect(text).toMatch(new RegExp(`^${result.replace(/[[\]]/g, '\\$&').replaceAll('…', '.*')}$`));
      if (length >= 20 && text.includes('FOCUS')) expect(result).toContain('FOCUS');
    }),
  );
});

test.each([
  ['apiVersion: v1\nitems: []\nkind: List\n', 'items: []'],
  ['apiVersion: v1\nitems:\n- kind: AllowList\n  spec: {}\nkind: PodList\n', 'kind: PodList'],
  ['{\n"kind": "PodList",\n"items": [\n{}\n]\n}', '"kind": "PodList"'],
  ['{\n"items": [\n{}\n],\n"kind": "PodList"\n}', '"kind": "PodList"'],
  ['apiVersion: v1\nitems:\n- kind: Pod\nkind: List\n', undefined],
])('for what is not in %j, a list quotes %s', (text, expected) => {
  const [list] = splitDocuments(Buffer.from(text), { source, limits: DEFAULT_LIMITS, onDamage: () => undefined });
  const evidence = list.evidence?.cite();
  expect(evidence?.quote).toBe(expected);
  if (evidence) expectQuoted(evidence, { file: text });
});
