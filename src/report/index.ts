import { nameOf, type Report } from '../contract/index.ts';

export { buildReport } from './build.ts';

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
  const lines = report.incidents.flatMap((incident) => [
    `${incident.severity.toUpperCase()}  ${incident.title}  (${incident.confidence}, ${incident.cause})`,
    ...incident.chain.flatMap(({ object, statement, evidence }) => [
      `  ${nameOf(object)}: ${statement}`,
      ...evidence.map(({ file, line, quote }) => `      ${file}:${line}  ${quote}`.slice(0, options.width)),
    ]),
    ...(['fix', 'avoid', 'collect'] as const).flatMap((part) =>
      incident[part].map(({ text, command = '', risk }) => `  ${part} (${risk}): ${text} ${command}`),
    ),
  ]);
  const notes = report.notes.map(
    ({ title, objects }) => `note: ${title} (${objects.slice(0, 3).map(nameOf).join(', ')})`,
  );
  const failures = report.coverage.failedAnalyzers.map(({ id, error }) => `failed: ${id}: ${error}`);
  return [report.verdict, ...lines, ...notes, ...failures, ''].join('\n');
}
