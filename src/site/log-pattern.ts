import { RE2JS } from 're2js';
import type { Signature } from '../contract/index.ts';
import { InputError } from '../input/index.ts';
import { MIN_LITERAL } from '../scan/index.ts';

/** RE2 matches in linear time, whatever the pattern and the line. Throws on a syntax error. */
export function compileSignature(id: string, source: string): Signature {
  const pattern = RE2JS.compile(source);
  const names = Object.keys(pattern.namedGroups());
  const literal = requiredLiteral(source);
  return {
    id,
    literals: literal ? [literal] : [],
    seesTimes: true,
    pattern: {
      exec(text) {
        const matcher = pattern.matcher(text);
        if (!matcher.find()) return null;
        return { groups: Object.fromEntries(names.map((name) => [name, matcher.group(name) ?? undefined])) };
      },
    },
  };
}

const TOKEN = /\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\\d+|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\{\d*,?\d*\}|./gs;
const PLAIN = /^(?:[\w !#%,/:;=@`~-]|\\[.()[\]{}+*?|^$/-])$/;

/** The longest plain text that every match holds, if it is long enough to spare the other lines the pattern. */
export function requiredLiteral(source: string): string | undefined {
  if (/\(\?[a-zA-Z-]*i|\\Q/.test(source)) return undefined;
  const tokens = source.match(TOKEN) ?? [];
  const runs = [''];
  let depth = 0;
  for (const [index, token] of tokens.entries()) {
    if (token === '|' && depth === 0) return undefined;
    depth += token === '(' ? 1 : token === ')' ? -1 : 0;
    const isOptional = /^[?*{]/.test(tokens[index + 1] ?? '');
    if (depth === 0 && PLAIN.test(token) && !isOptional) runs.push(`${runs.pop() ?? ''}${token.slice(-1)}`);
    else runs.push('');
  }
  return runs.filter((run) => run.length >= MIN_LITERAL).sort((a, b) => b.length - a.length)[0];
}

/** A test of one line for `logs --grep`. Plain words never get as far as the slower RE2. */
export function compileSearch(source: string, ignoreCase = false): (line: string) => boolean {
  let pattern: RE2JS;
  try {
    pattern = RE2JS.compile(source, ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
  } catch (error) {
    throw new InputError(`--grep needs an RE2 regular expression: ${(error as Error).message}.`);
  }
  // Without repetition or groups, the built-in engine cannot backtrack either, and the two agree.
  if (/^[\w !"#%&',/:;<=>@|~-]*$/.test(source)) {
    const simple = new RegExp(source, ignoreCase ? 'i' : '');
    return (line) => simple.test(line);
  }
  const literal = (ignoreCase ? undefined : requiredLiteral(source)) ?? '';
  return (line) => line.includes(literal) && pattern.matcher(line).find();
}
