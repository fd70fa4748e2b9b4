import { listed, nameOf, type Statement } from '../contract/index.ts';
import type { Trace } from '../engine/index.ts';
import { printable, redact, type Redactor } from '../redact/index.ts';
import type { RenderOptions } from '../report/index.ts';
import { Screen } from '../report/layout.ts';
import { NOTE_LABELS, sentenceOf } from '../report/wording.ts';
import type { Explanation } from './why.ts';

const COLUMN = 10;

/** Unlike the summary it shows every quotation with its whole path, since it is for checking a claim. */
export function renderWhy(
  explanation: Explanation,
  redactor: Redactor,
  { width = 120, color = false }: RenderOptions,
): string {
  const { object, traces, checked, notes, cleared } = explanation;
  const screen = new Screen(Math.max(40, width), color);
  const safe = (text: string) => redact(printable(text), redactor);
  const field = (label: string, text: string) => {
    if (text) screen.row({ label, labelStyle: 'bold', column: COLUMN, text: safe(text) });
  };

  function drawStep(step: Statement, depth: number) {
    const column = 2 + 2 * Math.min(depth, 8);
    screen.row({
      label: depth > 0 ? '└'.padStart(column - 1) : '',
      column,
      text: safe(sentenceOf(step)),
    });
    for (const { file, line, quote } of step.evidence) {
      screen.row({ column: column + 2, text: safe(`${file}:${line}`), style: 'cyan' });
      screen.row({ column: column + 2, text: `> ${safe(quote)}`, style: 'dim' });
    }
  }

  function drawTrace({ incident, chain, holdsUp }: Trace) {
    screen.row({
      label: incident.severity.toUpperCase(),
      column: COLUMN,
      text: safe(incident.title),
      style: 'bold',
      margin: incident.confidence,
    });
    for (const [depth, step] of chain.entries()) drawStep(step, depth);
    field('Holds up', listed(holdsUp.map(nameOf), 12));
    field('Id', incident.id);
    screen.gap();
  }

  traces.forEach(drawTrace);
  if (traces.length === 0)
    screen.row({ column: 0, text: safe(`${nameOf(object)} is part of no incident.`), style: 'bold' });
  for (const [index, text] of checked.entries()) field(index === 0 ? 'Checked' : '', text);
  for (const { category, title } of notes) field('Note', `${NOTE_LABELS[category]}: ${title}`);
  for (const { incident, statement } of cleared)
    field('Cleared', `It ${statement.statement}, so it is not behind “${incident}”.`);
  return screen.toString();
}
