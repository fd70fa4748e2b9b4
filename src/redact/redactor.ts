import { ASSIGNMENTS } from './assignments.ts';
import { BLOCKS } from './blocks.ts';
import { OPAQUE, throughEscapes } from './encodings.ts';
import { applyMasks, MARK, merge, type Mask, type Rule } from './mask.ts';
import { SHAPES } from './shapes.ts';

export interface Redactor {
  /** In order and without overlaps. Give it the surroundings too: they tell what a value is. */
  find(text: string): Mask[];
}

/** The most specific first, since the first names the kind. */
const RULES = [...BLOCKS, ...SHAPES, ...ASSIGNMENTS, ...OPAQUE];

export function createRedactor(siteRules: readonly Rule[] = []): Redactor {
  const rules = [...RULES, ...siteRules];
  const findAll = throughEscapes(function* (text) {
    for (const rule of rules) yield* rule(text);
  });
  return { find: (text) => merge([...findAll(text)]).filter((mask) => !isMaskedAlready(text, mask)) };
}

/** A report is swept again, and a mark must not be taken for a value. */
function isMaskedAlready(text: string, { start, end }: Mask): boolean {
  const opened = /\[[a-z:-]{0,33}$/.exec(text.slice(Math.max(0, start - 34), start))?.[0] ?? '';
  const closed = /^[a-z:-]{0,33}\]/.exec(text.slice(end, end + 34))?.[0] ?? '';
  const value = text.slice(start, end);
  return [value, opened + value + closed].some((candidate) => candidate.replace(MARK, '').trim() === '');
}

export const redact = (text: string, redactor: Redactor): string => applyMasks(text, redactor.find(text));
