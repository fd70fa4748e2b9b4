import { stripVTControlCharacters } from 'node:util';

/** What `logs --prefix`, `logs --timestamps` and the container runtime put before a line. */
const RUNTIME_PREFIX =
  /^(?:\[pod\/[^\]\s]{1,400}\] )?(?:\d{4}-\d\d-\d\dT[\d:.]{8,20}(?:Z|[+-]\d\d:\d\d) (?:std(?:out|err) [FP] )?)?/;
const ESCAPE = /\\{1,15}(?:"|u00(3c|3e|26|22|27))/g;

/** The line as its program meant it, so that one pattern fits plain, logfmt and JSON loggers. */
export function lineText(raw: string): string {
  const plain = raw.includes('\x1b') ? stripVTControlCharacters(raw) : raw;
  const text = plain.replace(RUNTIME_PREFIX, '').trimEnd();
  if (!text.includes('\\')) return text;
  return text.replace(ESCAPE, (_, code?: string) => (code ? String.fromCharCode(parseInt(code, 16)) : '"'));
}
