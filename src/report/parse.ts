import { SCHEMA_VERSION, type Report } from '../contract/report.ts';
import { ReportError } from './error.ts';

/** Reads a saved JSON report. Fields that a later release added are kept. */
export async function parseReport(text: string): Promise<Report> {
  const value = parseJson(text);
  const version = (value as Partial<Report> | null)?.schemaVersion as unknown;
  if (typeof version !== 'number') throw new ReportError('This is not a gatherlens report: it has no schemaVersion.');
  if (version > SCHEMA_VERSION)
    throw new ReportError(`The report has schema version ${version}, which needs a newer gatherlens.`);

  const { reportSchema } = await import('./schema.ts');
  const result = reportSchema.safeParse(value);
  // The value itself, because the parsed copy has its keys in another order.
  if (result.success) return value as Report;
  const [first] = result.error.issues;
  throw new ReportError(`The report is damaged at ${first?.path.join('.') ?? ''}: ${first?.message ?? ''}.`);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\ufeff/, ''));
  } catch {
    // The parser's own message quotes the text, which nothing has masked.
    throw new ReportError('This is not a gatherlens report: it is not valid JSON. Save one with -o report.json.');
  }
}
