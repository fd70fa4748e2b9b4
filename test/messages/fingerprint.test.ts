import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fingerprintOf } from '../../src/messages/errors/fingerprint.ts';

test('a fingerprint leaves out names, numbers and times', () => {
  expect(fingerprintOf('12:00:01 pod "web-0" (try=3): cannot reach db.shop.svc, giving up.')).toBe(
    'pod try cannot reach giving up.',
  );
});

test('a fingerprint has the words that splitting and filtering give', () => {
  const piece = fc.constantFrom(
    'a',
    'Zz',
    '.',
    ' ',
    '\u00a0',
    '"',
    ':',
    '{',
    '`',
    '@',
    '1',
    '-',
    'é',
    'š',
    'w'.repeat(999),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), (pieces) => {
      const text = pieces.join('');
      const words = text.slice(0, 4000).split(/[\s"'`=,;:()[\]{}]+/);
      expect(fingerprintOf(text)).toBe(words.filter((word) => /^[A-Za-z]+\.?$/.test(word)).join(' '));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
