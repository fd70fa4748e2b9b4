import { CORE_SCHEMA, load, YAMLException } from 'js-yaml';

/** Text that could not be read. `line` counts from 0 within that text. */
export class ParseError extends Error {
  constructor(
    message: string,
    readonly line = 0,
  ) {
    super(message);
  }
}

export interface ParseLimits {
  /** How many values a document may gain through YAML aliases. */
  readonly maxAliasExpansion: number;
}

// The default schema would make Dates of timestamps, and throw on the duplicate keys that real dumps have.
const OPTIONS = { schema: CORE_SCHEMA, json: true };

/** Reads YAML, and so JSON too, forgiving what redaction tools and terminals do to it. */
export function parseYaml(text: string, limits: ParseLimits): unknown {
  const value = loadForgivingly(text);
  if (/[\s[,{]\*[^\s*]/.test(text)) refuseAliasBomb(value, text.length + limits.maxAliasExpansion);
  return value;
}

function loadForgivingly(text: string): unknown {
  try {
    return load(text, OPTIONS);
  } catch {
    try {
      return load(repair(text), OPTIONS);
    } catch (error) {
      if (error instanceof YAMLException) throw new ParseError(error.reason, error.mark.line);
      throw new ParseError(error instanceof RangeError ? 'it is nested too deeply' : String(error));
    }
  }
}

/** Keeps every line where it is. */
function repair(text: string): string {
  return (
    text
      // eslint-disable-next-line no-control-regex -- colour codes and other control characters are what it removes
      .replace(/\x1b\[[\d;]*m|[^\P{Cc}\n\r\t]/gu, '')
      .replace(/^([ -]*(?:[\w./-]+: +)?)(\*\*\*[^\r\n]*|[=@`%][^\r\n]*|\[REDACTED\][^\r\n]+)/gm, quoteValue)
      .replace(/(: +)\[REDACTED\](?=\r?\n)/g, '$1|-')
  );
}

const quoteValue = (_: string, key: string, value: string) => key + JSON.stringify(value);

/** js-yaml shares aliased values, so a small document can load at once and never finish being walked. */
function refuseAliasBomb(root: unknown, budget: number): void {
  const pending = [root];
  for (let seen = 0; pending.length > 0;) {
    const value = pending.pop();
    if (typeof value !== 'object' || value === null) continue;
    for (const child of Object.values(value)) {
      if (++seen > budget)
        throw new ParseError('its YAML aliases expand too far; raise --max-alias-expansion to read it');
      pending.push(child);
    }
  }
}
