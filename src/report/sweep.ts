import { cached, compareText, type Report } from '../contract/index.ts';
import { watchMemory } from '../memory.ts';
import { printable, redact, type Redactor } from '../redact/index.ts';

/** Fields with a fixed vocabulary or shape. Nothing from a dump gets into them, and a mask would break the schema. */
const FIXED = new Set(
  'verdict cli severity confidence risk category health type time until since from to capturedAt'.split(' '),
);
const SCOPES = new Set(['complete', 'likelyComplete']);

/** A copy with every free text changed. The lines around a quotation are given as one text. */
export function mapText(report: Report, change: (text: string) => string): Report {
  const known = new Map<string, string>();
  function visit(value: unknown, key: string): unknown {
    watchMemory();
    if (typeof value === 'string')
      return FIXED.has(key) || (SCOPES.has(key) && value === 'all') ? value : cached(known, value, change);
    if (Array.isArray(value))
      return key === 'lines'
        ? cached(known, value.join('\n'), change).split('\n')
        : value.map((item) => visit(item, ''));
    if (typeof value !== 'object' || value === null) return value;
    const fields = Object.entries(value).map(([name, field]) => [printable(name), visit(field, name)] as const);
    return withoutStrayFocus(Object.fromEntries(fields));
  }
  return visit(report, '') as Report;
}

/** A focus may be part of a name or credential that was recognised only in the whole quotation. */
function withoutStrayFocus(record: Record<string, unknown>): Record<string, unknown> {
  const { focus, quote } = record;
  if (typeof focus === 'string' && typeof quote === 'string' && !quote.includes(focus)) delete record.focus;
  return record;
}

/** Masks what no quotation has masked yet, so that no analyzer can forget, and counts the masks. */
export function sweepReport(report: Report, redactor: Redactor): Report {
  const untouched = new Set<string>();
  function sweep(text: string): string {
    // What no rule minded before can only have turned out to be a value that was learnt since.
    if (untouched.has(text) && redactor.findKnown?.(text).length === 0) return text;
    // In this order, since a colour code in the middle of a credential would hide it.
    const swept = redact(printable(text), redactor);
    if (swept === text) untouched.add(text);
    return swept;
  }
  // Twice, since a value may stand bare before the text that shows it to be a credential.
  const swept = mapText(mapText(report, sweep), sweep);
  const masked = new Map<string, number>();
  for (const [, kind = ''] of JSON.stringify(swept).matchAll(/\[redacted:([a-z-]{1,24})\]/g))
    masked.set(kind, (masked.get(kind) ?? 0) + 1);
  const sorted = [...masked].sort(([a], [b]) => compareText(a, b));
  return { ...swept, redaction: { ...report.redaction, masked: Object.fromEntries(sorted) } };
}
