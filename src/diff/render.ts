import markdown from '../../templates/diff.md.hbs';
import { markdownTemplate, type RenderOptions } from '../report/index.ts';
import { Screen } from '../report/layout.ts';
import type { Diff } from './compare.ts';
import { wordDiff } from './sections.ts';

export type DiffFormat = 'text' | 'markdown' | 'json';

const COLUMN = 13;

export function renderDiff(diff: Diff, format: DiffFormat, { width = 120, color = false }: RenderOptions = {}): string {
  if (format === 'json') return `${JSON.stringify(diff, undefined, 2)}\n`;
  const { headline, sections } = wordDiff(diff);
  if (format === 'markdown') return markdownTemplate(markdown)({ headline, sections });

  const screen = new Screen(Math.max(40, width), color);
  screen.row({ column: 0, text: headline, style: 'bold' });
  for (const { heading, entries } of sections) {
    screen.gap();
    for (const { title, details } of entries) {
      screen.row({
        label: heading,
        labelStyle: heading === 'Resolved' ? 'green' : 'bold',
        column: COLUMN,
        text: title,
      });
      for (const text of details) screen.row({ column: COLUMN, text, style: 'dim' });
    }
  }
  return screen.toString();
}
