import { FAILSAFE_SCHEMA, load, Type, YAMLException } from 'js-yaml';
import { hasRoomFor, MORE_MEMORY } from '../memory.ts';

/** Text that could not be read. `line` counts from 0 within that text. */
export class ParseError extends Error {
  constructor(
    message: string,
    readonly line = 0,
  ) {
    super(message);
  }
}

/** It may well be valid. */
export class TooLargeToParse extends ParseError {}

export interface ParseLimits {
  /** How many values a document may gain through YAML aliases. */
  readonly maxAliasExpansion: number;
}

const scalar = (tag: string, form: RegExp, construct: (text: string) => unknown) =>
  new Type(`tag:yaml.org,2002:${tag}`, {
    kind: 'scalar',
    resolve: (text: string | null) => form.test(text ?? ''),
    construct,
  });

const anyTag = (prefix: string) =>
  (['scalar', 'sequence', 'mapping'] as const).map((kind) => new Type(prefix, { kind, multi: true }));

/**
 * JSON's values and merge keys. The library's schemas would make Dates of timestamps, round a machine id of 32 digits,
 * read the hash `12e3456` as a number, and refuse a tag that they do not know.
 */
const SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [
    scalar('null', /^(?:|~|null|Null|NULL)$/, () => null),
    scalar('bool', /^(?:true|True|TRUE|false|False|FALSE)$/, (text) => text.toLowerCase() === 'true'),
    scalar('int', /^(?:[-+]?\d{1,15}|0x[\da-fA-F]{1,12}|0o[0-7]{1,16})$/, Number),
    scalar('float', /^[-+]?(?:\d{1,15}\.\d{1,20}(?:[eE][-+]?\d\d?)?|\d[eE][-+]\d\d?)$/, Number),
    scalar('merge', /^<<$/, (text) => text),
  ],
  explicit: [...anyTag('!'), ...anyTag('tag:')],
});

// `json` lets the later of two equal keys win, which real dumps need.
const OPTIONS = { schema: SCHEMA, json: true };

const SURELY_SMALL = 256 * 1024;
/** About what V8 takes for a small object, or for an entry of a large one. */
const BYTES_PER_VALUE = 80;

/** A parser cannot be stopped half way, so this is told beforehand. */
function fitsOnceParsed(text: string): boolean {
  if (text.length < SURELY_SMALL) return true;
  let values = 0;
  for (const mark of '\n,{[') for (let at = -1; (at = text.indexOf(mark, at + 1)) >= 0;) values++;
  return hasRoomFor(text.length + values * BYTES_PER_VALUE);
}

/** Reads YAML, and so JSON too, forgiving what redaction tools and terminals do to it. */
export function parseYaml(text: string, limits: ParseLimits): unknown {
  if (!fitsOnceParsed(text)) throw new TooLargeToParse(`it needs ${MORE_MEMORY}`);
  const value = loadForgivingly(text);
  if (/[\s[,{]\*[^\s*]/.test(text)) refuseAliasBomb(value, text.length + limits.maxAliasExpansion);
  return value;
}

/** Gives `undefined` for what is not JSON or is too large. A document then tries `parseYaml`, which says why. */
export function tryJson(text: string): unknown {
  try {
    return fitsOnceParsed(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

function loadForgivingly(text: string): unknown {
  try {
    return load(text, OPTIONS);
  } catch {
    try {
      return load(repair(text), OPTIONS);
    } catch (error) {
      if (error instanceof YAMLException) throw new ParseError(reasonOf(error, text), error.mark.line);
      throw new ParseError(error instanceof RangeError ? 'it is nested too deeply' : String(error));
    }
  }
}

const reasonOf = ({ reason }: YAMLException, text: string) =>
  /^ *\t/m.test(text) ? 'it is indented with tabs, which YAML does not allow' : reason;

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
