import type { Report } from '../contract/index.ts';
import { renderTerminal } from './terminal.ts';

export { anonymizeReport } from './anonymize.ts';
export { ReportError } from './error.ts';
export { parseReport } from './parse.ts';
export { renderChain } from './terminal.ts';
export { buildReport } from './build.ts';
export { sweepReport } from './sweep.ts';

export const REPORT_FORMATS = ['text', 'json'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export interface RenderOptions {
  /** For `text`: use terminal colours. */
  readonly color?: boolean;
  /** For `text`: the terminal's columns. */
  readonly width?: number;
  /** For ticket formats: a limit other than the ticket system's. */
  readonly maxSize?: number;
}

/** The format that a file name asks for. */
export const formatOfFile = (path: string): ReportFormat | undefined =>
  path.endsWith('.json') ? 'json' : path.endsWith('.txt') ? 'text' : undefined;

export function render(report: Report, format: ReportFormat, options: RenderOptions = {}): string {
  if (format === 'json') return `${JSON.stringify(report, undefined, 2)}\n`;
  return renderTerminal(report, options);
}
