import fc from 'fast-check';
import { dump as toYaml } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { SourceFile, splitDocuments } from '../../src/documents/index.ts';
import { DEFAULT_LIMITS } from '../../src/input/index.ts';
import { createRedactor } from '../../src/redact/index.ts';
import { json, list, yaml } from '../formats/support.ts';
import { expectQuoted } from '../support/diagnose.ts';

const redactor = createRedactor();

function split(text) {
  const damage = [];
  const source = new SourceFile(0, 'file', redactor);
  const context = { source, limits: DEFAULT_LIMITS, onDamage: (line, reason) => damage.push(reason) };
  const parts = [...splitDocuments(Buffer.from(text), context)];
  const documents = parts.flatMap((part) => part.items ?? [part.document]);
  const names = documents.map((document) => document.peek('metadata', 'name'));
  return { parts, documents, names, values: documents.map(({ root }) => root.value), damage };
}

const shared = { limits: { cpu: 1 } };
const ITEMS = ['a', 'b', 'c'].map((name) => ({ apiVersion: 'v1', kind: 'Pod', metadata: { name }, spec: shared }));
const YAML = yaml(list(...ITEMS));
const JSON_LIST = json(list(...ITEMS));
const lines = ITEMS.map((item) => `${JSON.stringify(item)}\n`);

it.each(
  Object.entries({
    'a YAML list': YAML,
    'indented items': toYaml(list(...ITEMS), { noRefs: true, indent: 4 }),
    'an indented file': YAML.replace(/^(?=.)/gm, '    '),
    'anchors that items share': toYaml(list(...ITEMS)),
    'a bare array': yaml(ITEMS),
    'a directive and comments': `%YAML 1.2\n---\n# saved\n${YAML.replace('items:', 'items: # all')}`,
    'text before and after': `[me@host ~]$ oc get pods -o yaml\nWarning: old: very\n${YAML}[me@host ~]$ exit\n`,
    'documents with separators': ITEMS.map((item) => `---\n${yaml(item)}`).join(''),
    'documents without separators': ITEMS.map(yaml).join(''),
    'lists without separators': ITEMS.map((item) => yaml(list(item))).join('\n'),
    'flow style': `---\n${JSON_LIST.replace(/"(\w+)":/g, '$1:')}`,
    'a JSON list': JSON_LIST,
    'JSON on one line': JSON.stringify(list(...ITEMS)),
    'JSON without indentation': JSON_LIST.replace(/^ +/gm, ''),
    'JSON with trailing commas': JSON_LIST.replace(/([}\]"\d])\n(?=.)/g, '$1,\n'),
    'JSON between prompts': `$ oc get pods -o json\n${JSON_LIST}[me@host ~]$ exit\n`,
    'JSON lines': lines.join(''),
  }),
)('reads %s', (_, text) => {
  const { values, parts, documents, damage } = split(text);
  expect(values).toEqual(ITEMS);
  expect(parts.filter(({ intact }) => intact === false)).toEqual([]);
  expect(damage).toEqual([]);
  for (const document of documents) expectQuoted(document.cite(['metadata', 'name']), { file: text });
});

it.each([YAML.replace(/items:[^]*\nkind/, 'items: null\nkind'), json(list()), json({ ...list(), items: null })])(
  'reads %j as a whole, empty list',
  (text) => {
    expect(split(text).parts).toMatchObject([{ type: 'list', items: [], intact: true, envelope: { kind: 'List' } }]);
  },
);

describe('one broken item costs only itself', () => {
  it.each([
    ['an open quote in YAML', YAML.replace('name: b', 'name: "b')],
    ['a line of a certificate in the first column', YAML.replace('name: b\n', 'name: b\n-----END CERTIFICATE-----\n')],
    ['a lost quote in JSON', JSON_LIST.replace('"b"', '"b')],
    ['a lost closing bracket', JSON_LIST.replace(/("b"\s*)\}/, '$1')],
    ['a lost opening bracket', JSON_LIST.replace(/\{(\s*"name": "b")/, '$1')],
    ['half a JSON line', [lines[0], `${lines[1].slice(0, 45)}\n`, lines[2]].join('')],
  ])('%s', (_, text) => {
    const { names, values, damage } = split(text);
    expect(names).toEqual(['a', undefined, 'c']);
    expect(values[2]).toEqual(ITEMS[2]);
    expect(damage).not.toEqual([]);
  });
});

it.each([
  ['ip: ***HIDDEN***', '***HIDDEN***'],
  ['operator: =', '='],
  ['id: 12345678901234567890123456789012', '12345678901234567890123456789012'],
  ['hash: 1234e567', '1234e567'],
  ['ratio: 0.5', 0.5],
  ['time: 2026-03-10T12:00:00Z', '2026-03-10T12:00:00Z'],
  ['key: !vault text', 'text'],
  ['twice: 1\n  twice: 2', 2],
  ['pem: [REDACTED]\n    more', 'more'],
  ['base: &b {a: 1}\n  copy: {<<: *b, c: null}', { a: 1, c: null }],
])('reads the value of %j', (entry, value) => {
  expect(Object.values(split(`spec:\n  ${entry}\n`).values[0].spec).at(-1)).toEqual(value);
});

it('names tabs as the cause', () => {
  expect(split(YAML.replaceAll('    ', '\t')).damage[0]).toContain('tabs');
});

it('takes what follows an elision as unknown', () => {
  expect(split(`${yaml(ITEMS[0])}...\n`).documents[0].root.closed).toBe(false);
  expect(split(`${yaml(ITEMS[0])}$ exit\n`).documents[0].root.closed).toBe(true);
});

it.each([
  Array.from(
    { length: 12 },
    (_, level) => `l${level}: &l${level} [${Array(9).fill(level ? `*l${level - 1}` : 'x')}]\n`,
  ).join(''),
  'a: &a [*a]\n',
])('refuses aliases that expand without bound, and names the flag', (bomb) => {
  expect(split(yaml(ITEMS[0]) + bomb)).toMatchObject({
    names: [undefined],
    damage: [expect.stringContaining('--max-alias-expansion')],
  });
});

it('never calls a list whole that was cut before its last item ended', () => {
  for (const text of [YAML, JSON_LIST])
    for (let length = 0; length <= text.lastIndexOf('cpu'); length++)
      expect(
        split(text.slice(0, length)).parts.filter(({ intact }) => intact),
        text.slice(0, length),
      ).toEqual([]);
});

it('survives any edit, and quotes only lines that there are', () => {
  const token = fc.constantFrom(
    ...'\n {}[]",:-#&*|!\t\\\0é'.split(''),
    '\n---\n',
    '\nitems:',
    '"items":',
    '\n- ',
    'null',
    '&a ',
    '*a',
  );
  const edits = fc.array(fc.tuple(fc.nat(900), fc.nat(30), fc.array(token)), { minLength: 1, maxLength: 6 });
  const property = fc.property(
    fc.constantFrom(YAML, JSON_LIST, ITEMS.map(yaml).join(''), lines.join('')),
    edits,
    (start, changes) => {
      const text = changes.reduce(
        (now, [at, lost, added]) =>
          now.slice(0, at % now.length) + added.join('') + now.slice((at % now.length) + lost),
        start,
      );
      const { parts, documents } = split(text);
      for (const document of [...documents, ...parts.flatMap(({ opening }) => opening ?? [])])
        expect(text.split('\n')[document.line - 1]).toContain(document.text.split('\n')[0]);
    },
  );
  fc.assert(property, { seed: 13, numRuns: 1500 });
});
