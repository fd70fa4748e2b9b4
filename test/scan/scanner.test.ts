import fc from 'fast-check';
import glob from 'fast-glob';
import { describe, expect, it } from 'vitest';
import { analyzers } from '../../analyzers/index.ts';
import { readCapture } from '../../src/capture.ts';
import { countNewlines } from '../../src/documents/index.ts';
import { createRedactor } from '../../src/redact/index.ts';
import { lineText, lineTime, LogScanner, MIN_LITERAL } from '../../src/scan/index.ts';
import { sharedInputs } from '../support/shared-cases.ts';

const signatures = [...new Set(analyzers.flatMap((analyzer) => analyzer.signatures ?? []))];

function scan(wanted, chunks) {
  const log = new LogScanner(wanted, 1 << 20).open();
  for (const chunk of chunks) log.write(chunk);
  return log.end();
}

/** The plain way: every line against every signature. */
function reference(wanted, bytes) {
  const folds = new Map();
  for (const [index, raw] of bytes.toString().split('\n').entries()) {
    for (const { id, literals, pattern } of wanted) {
      const isCandidate = literals.length > 0 ? literals.some((literal) => raw.includes(literal)) : raw !== '';
      const match = isCandidate && pattern.exec(lineText(Buffer.from(raw).toString('utf8', 0, 16 * 1024)));
      if (!match) continue;
      const key = JSON.stringify([id, Object.values(match.groups ?? {}).join('\0')]);
      folds.set(key, {
        first: folds.get(key)?.first ?? index + 1,
        last: index + 1,
        count: (folds.get(key)?.count ?? 0) + 1,
      });
    }
  }
  return folds;
}

const summary = (folds) =>
  new Map(
    folds.map(({ signature, captures, first, last, count }) => [
      JSON.stringify([signature, Object.values(captures).join('\0')]),
      { first: first.number, last: last.number, count },
    ]),
  );

describe('the scan finds what trying every line finds', () => {
  it('wherever the chunks end', () => {
    const wanted = [
      { id: 'denied', literals: ['is forbidden', 'refused'], pattern: /(?<what>\w+) (?:is forbidden|refused)/ },
      { id: 'unfiltered', literals: [], pattern: /(?<sign>☃)$/ },
    ];
    const piece = fc.constantFrom(
      'pods is forbidden',
      'web refused',
      'refuse',
      'is forbidde',
      ' ',
      'x',
      '☃',
      '\n',
      '\r\n',
      '\0',
      'y'.repeat(700),
    );
    fc.assert(
      fc.property(
        fc.array(piece, { maxLength: 50, size: 'max' }),
        fc.array(fc.nat(3000), { maxLength: 12 }),
        (pieces, cuts) => {
          const bytes = Buffer.from(pieces.join(''));
          const ends = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
          const scanned = scan(
            wanted,
            ends.slice(1).map((end, index) => bytes.subarray(ends[index], end)),
          );
          expect(summary(scanned.folds)).toEqual(reference(wanted, bytes));
          expect(scanned).toEqual(scan(wanted, [bytes]));
        },
      ),
      { seed: 3, numRuns: 1000 },
    );
  });

  it.each([...glob.sync('samples/**/*.tar.*'), ...sharedInputs()])('in every log of %s', async (input) => {
    const expected = new Map();
    const onLog = ({ source, firstLine }) => {
      const chunks = [];
      return {
        write: (chunk) => chunks.push(Buffer.from(chunk)),
        end: () => expected.set(`${source.path}:${firstLine}`, reference(signatures, Buffer.concat(chunks))),
      };
    };
    const { clusters } = await readCapture([input], { analyzers, redactor: createRedactor(), onLog });
    for (const { source, scanned } of clusters.flatMap(({ logs }) => logs.map((log) => log.record))) {
      const isKept = ([key]) => !scanned.overflowed.includes(JSON.parse(key)[0]);
      const shift = ([key, fold]) => [
        key,
        { ...fold, first: fold.first + scanned.firstLine - 1, last: fold.last + scanned.firstLine - 1 },
      ];
      const plain = [...expected.get(`${source.path}:${scanned.firstLine}`)].filter(isKept).map(shift);
      expect(new Map([...summary(scanned.folds)].filter(isKept)), source.path).toEqual(new Map(plain));
    }
  });
});

describe('a log', () => {
  it('keeps the latest of too many different matches, and says so', () => {
    const lines = Array.from({ length: 200 }, (_, index) => `cannot find item${index}\n`).join('');
    const { folds, overflowed } = scan(
      [{ id: 'lost', literals: ['cannot find'], pattern: /find (?<item>\w+)/ }],
      [Buffer.from(lines)],
    );
    expect(overflowed).toEqual(['lost']);
    expect(folds.length).toBeLessThan(100);
    expect(folds.at(-1).captures.item).toBe('item199');
  });

  it('keeps whole lines before each match, in its own chunk or the one before', () => {
    const lines = Array.from({ length: 3000 }, (_, at) => (at % 97 < 2 ? `cannot find item${at}\n` : `line ${at}\n`));
    const wanted = [{ id: 'lost', literals: ['cannot find'], pattern: /find (?<item>\w+)/ }];
    const { folds } = scan(
      wanted,
      [lines.slice(0, 970), lines.slice(970)].map((some) => Buffer.from(some.join(''))),
    );
    expect(folds).toHaveLength(62);
    for (const { last } of folds) {
      const { passage, span } = last.place();
      expect(`${passage.text}\n`).toBe(lines.slice(passage.line - 1, last.number).join(''));
      expect(passage.text.slice(span.start, span.end)).toBe(last.raw);
      expect(passage.line === 1 || span.start > 4000).toBe(true);
    }
  });

  it('has its lines counted at any alignment', () => {
    fc.assert(
      fc.property(
        fc.array(fc.constantFrom(10, 11, 138, 0, 255), { maxLength: 70, size: 'max' }),
        fc.nat(5),
        (bytes, start) => {
          expect(countNewlines(Buffer.from(bytes), start)).toBe(
            bytes.slice(start).filter((byte) => byte === 10).length,
          );
        },
      ),
      { seed: 1 },
    );
  });

  it.each([
    ['2026-03-10T11:00:00.123456789Z stderr F hello', '2026-03-10T11:00:00.123Z'],
    ['2026/03/10 11:00:00 hello', '2026-03-10T11:00:00.000Z'],
    ['time="2026-03-10T12:00:00+01:00" level=error', '2026-03-10T11:00:00.000Z'],
    ['{"level":"error","ts":1773140400.5,"msg":"x"}', '2026-03-10T11:00:00.500Z'],
    ['E1231 23:59:00.000000       1 main.go:1] last year', '2025-12-31T23:59:00.000Z'],
    ['Mar  9 08:00:00 worker-1 kubelet[1]: hello', '2026-03-09T08:00:00.000Z'],
  ])('tells the time of %s', (line, expected) => {
    expect(new Date(lineTime(line, { time: Date.parse('2026-03-10T12:00:00Z'), known: true })).toISOString()).toBe(
      expected,
    );
  });

  it('reads a JSON logger’s line as its program meant it', () => {
    expect(lineText('2026-03-10T11:00:00Z \x1b[31m{"error":"pods \\"web\\" \\u003cnil\\u003e"}\r')).toBe(
      '{"error":"pods "web" <nil>"}',
    );
  });
});

describe('the analyzers’ signatures', () => {
  it('have ids of their own', () => {
    expect(new Set(signatures.map(({ id }) => id)).size).toBe(signatures.length);
  });

  it('have literals that the prefilter can find and no logger escapes', () => {
    const unfit = signatures.filter(
      ({ literals }) =>
        literals.length === 0 ||
        literals.some((literal) => literal.length < MIN_LITERAL || /[^ -~]|["\\<>&]/.test(literal)),
    );
    // Audit logs have one writer, whose quotes are never escaped.
    expect(unfit.map(({ id }) => id).filter((id) => !id.startsWith('audit/'))).toEqual([]);
  });
});
