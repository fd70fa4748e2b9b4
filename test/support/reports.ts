// Reports for the tests of formats. They come from an analyzer of their own, so no change to a real one moves them.
import { runAnalysis } from '../../src/analyze.ts';
import * as api from '../../src/contract/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { dump, log } from './dump.ts';
import { condition, crashing, event, merge, node, object, pod } from './objects.ts';

const Widget = { group: 'test.k8s.io', kind: 'Widget' };
const errorLine = { id: 'test/error', literals: ['widget error'], pattern: /widget error/ };

/** Makes an object fail because of another, or as a root cause. `say` is passed on as carelessly as can be. */
export function failing(target, { because, severity = 'major', confidence, say = 'is broken', ...rest } = {}) {
  const cause = because && {
    kind: because.kind,
    ...because.metadata,
    group: because.kind === 'Widget' ? Widget.group : '',
  };
  return merge(target, { script: { cause, severity, confidence, say, ...rest } });
}

export function widget(path, script = {}, ...changes) {
  const conditions = [condition('Ready', false, { message: script.say ?? 'it does not work' })];
  return failing(object(Widget, path, { status: { conditions } }, ...changes), script);
}

function* follow(subject, cluster) {
  const { cause, severity, confidence, say, argument = say, isNote, throws } = subject.at('script').value;
  const self = api.problem(subject, 'failing');
  const evidence = [
    subject.at('status.conditions.0.message'),
    ...cluster.logsOf(subject).flatMap((one) => one.matches),
  ];
  const claim = { statement: say, evidence: [...evidence, subject.at('spec')] };
  if (throws) throw new Error(say);
  if (isNote) return yield api.note(subject, { ...claim, id: 'test/note', title: say, category: 'risk' });
  const since = subject.at('status.conditions.0.lastTransitionTime');
  yield api.symptom(self, { ...claim, title: `${api.nameOf(subject)} is down`, severity, since });
  if (cause) return yield api.because(self, api.problem(cause, 'failing'), { ...claim, confidence });
  yield api.ruledOut(self, api.ref(Kinds.Node, 'worker-1'), claim);
  yield api.cause(self, {
    ...claim,
    id: 'test/broken',
    title: `it ${say}`,
    confidence,
    fix: [
      api.readOnly('Save a copy.', { ...api.kubectl('get', subject, '-o', 'yaml'), saveAs: 'copy.yaml' }),
      api.disruptive(`Mend what ${say}.`, {
        ...api.kubectl('apply', '-f', '-'),
        stdin: `kind: Mend\nspec:\n  why: ${argument}`,
      }),
    ],
    avoid: [api.irreversible(`Do not delete what ${say}.`, api.kubectl('delete', subject))],
    collect: [api.readOnly(`See why it ${say}.`, api.kubectl('describe', subject, argument))],
  });
}

const scripted = (id, applies) => ({
  id,
  signatures: id === 'test/scripted' ? [errorLine] : [],
  run: (cluster) =>
    cluster
      .having('script')
      .filter(applies)
      .flatMap((subject) => [...follow(subject, cluster)]),
});
const throws = (subject) => subject.at('script.throws').exists;
const ANALYZERS = [scripted('test/scripted', (subject) => !throws(subject)), scripted('test/throwing', throws)];

export const analysisOf = (parts, options = {}) =>
  runAnalysis([{ name: 'test', files: dump(parts) }], options, ANALYZERS);
export const reportOf = async (parts, options = {}) => (await analysisOf(parts, options)).report;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Two incidents, a note, and something in every section. */
export function typical() {
  const database = failing(pod('shop/db-0', crashing()), { say: 'has a full disk' });
  const backend = widget('shop/api', { because: database, confidence: 'likely', say: 'cannot write' });
  return [
    node('worker-1', { status: { nodeInfo: { kubeletVersion: 'v1.31.2' } }, spec: { providerID: 'aws:///a/b' } }),
    node('worker-2', { spec: { unschedulable: true } }),
    database,
    log(database, ['starting', 'widget error: no space', 'retrying', 'widget error: no space']),
    event(database, 'BackOff', 'Back-off restarting failed container'),
    backend,
    widget('shop/front', { because: backend, severity: 'critical', say: 'serves <none>' }),
    widget('mail/relay', { severity: 'minor', say: 'has an expired licence' }),
    widget('shop/spare', { isNote: true, say: 'Has one replica' }),
  ];
}

export const manyIncidents = (count) => [
  node('worker-1'),
  times(count, (index) => {
    const root = widget(`team-${index}/store`, {
      severity: 'minor',
      say: 'has run out of connections for its clients',
    });
    return [root, widget(`team-${index}/app`, { because: root, severity: api.SEVERITIES[index % 3] })];
  }),
];

export function manyPods(count) {
  const lost = failing(node('worker-1'), { severity: 'critical', say: 'stopped posting its status' });
  return [lost, times(count, (index) => failing(pod(`shop/web-${index}`), { because: lost, say: 'is stranded' }))];
}

/** `text` wherever an analyzer could quote or repeat it. */
export function planted(text, index, { argument = text } = {}) {
  const root = failing(pod(`shop/root-${index}`, crashing(), { spec: { note: text } }), { say: text, argument });
  return [
    root,
    log(root, ['starting', `widget error: ${text}`, 'widget error again'], { previous: true }),
    log(root, [text, 'widget error', text]),
    event(root, 'Failed', text),
    widget(`shop/effect-${index}`, { because: root, say: text }, { spec: { nested: { text } } }),
    widget(`shop/note-${index}`, { isNote: true, say: text }),
    widget(`shop/thrower-${index}`, { throws: true, say: text }),
  ];
}

export const HOSTILE = [
  '</pre></code></text></svg><script>window.owned = 1</script><img src="https://evil.test/x" onerror="window.owned = 1">',
  `" onmouseover="window.owned = 1" x=' ]]> <!-- &lt; </details>`,
  '```\n@octocat #1 [link](https://evil.test) ![i](https://evil.test/i) :smile: | a | b |\n````\n/close',
  '"]; click n1 "https://evil.test" %%{init: {}}%%',
  '{noformat}{NOFORMAT}[~admin] {color:red}x{color} !https://evil.test/i! h1. [code]<b>x</b>[/code]',
  '\x1b]0;title\x07\x1b[2J\x9b31m\r\u202egpj.exe\x00',
  "'; touch owned; $(touch owned) `touch owned`\ntouch owned\nEOF\ntouch owned #",
];
