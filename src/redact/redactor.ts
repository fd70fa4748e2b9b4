import { ASSIGNMENTS } from './assignments.ts';
import { BLOCKS } from './blocks.ts';
import { COMMANDS } from './commands.ts';
import { OPAQUE } from './encodings.ts';
import { keysIn, type Key, type KeyRule } from './keys.ts';
import { KnownValues } from './known.ts';
import { throughEscapes, withoutStamps } from './layers.ts';
import { listedValues } from './lists.ts';
import { applyMasks, MARK, matchesOf, merge, type Mask, type Rule } from './mask.ts';
import { NEARBY } from './nearby.ts';
import { SHAPES } from './shapes.ts';
import { TOKENS } from './tokens.ts';

export interface Redactor {
  /** In order and without overlaps. Give it the surroundings too: they tell what a value is. */
  find(text: string): Mask[];
  /** Only the values that it has come to know, for text that was masked before it knew them all. */
  findKnown?(text: string): Mask[];
  /** Tells it an entry of a Secret, decoded. Like a value that `find` has masked, it is then masked everywhere. */
  remember?(key: string, value: string): void;
  /** Shows it the name of an object or a paste, which stays readable, and its text, whose passwords a log may repeat. */
  notice?(name: string, text?: string): void;
}

/** The most specific first, since the first names the kind. */
const RULES: readonly KeyRule[] = [...BLOCKS, ...TOKENS, ...SHAPES, ...COMMANDS, ...ASSIGNMENTS];
/** They go by a value's looks, and may be wrong. */
const GUESSES = [listedValues, ...NEARBY];

/** The rules are too slow for every object of a dump. This finds the few places that are worth their time. */
const LIKELY_SETTING =
  /(?:(?:PASS|PWD|SECRET|TOKEN|KEY)\w{0,40}(?:",\s+"value":|\r?\n +value:|=|"?:)|(?:[pP]assw(?:or)?d|[tT]oken|[aA]pi.?[kK]ey)\\?"? ?[=:]) {0,40}\\?["']?[^\s"'/{$<\\]{6,40}|:\/\/[\w.-]{0,40}:[^\s/@]{6,100}@/g;
const MAX_NOTICED = 10_000;

function masksBy(rules: readonly KeyRule[], text: string, keys: readonly Key[]): Mask[] {
  const masks: Mask[] = [];
  for (const rule of rules) for (const mask of rule(text, keys)) masks.push(mask);
  return masks;
}

export function createRedactor(siteRules: readonly Rule[] = []): Redactor {
  const known = new KnownValues();
  const noticed = new Set<string>();
  const builtIn = withoutStamps((text) => {
    const keys = keysIn(text);
    const masks = masksBy(RULES, text, keys);
    const guesses = masksBy(GUESSES, text, keys).filter(({ start, end }) => !known.isName(text.slice(start, end)));
    for (const { kind, start, end } of masks) if (kind !== 'file-contents') known.add(kind, text.slice(start, end));
    for (const { kind, start, end } of guesses) known.addGuess(kind, text.slice(start, end));
    return masks.concat(guesses, known.find(text), masksBy(OPAQUE, text, keys));
  });
  const rules = [builtIn, ...siteRules];
  const findAll = throughEscapes((text) => masksBy(rules, text, []));
  const findKnown = throughEscapes((text) => known.find(text));
  const find = (text: string) => merge([...findAll(text)]).filter((mask) => !isMaskedAlready(text, mask));
  return {
    find,
    findKnown: (text) => merge([...findKnown(text)]),
    remember(key, value) {
      known.addFromSecret(key, value.trim());
      // A URL or a configuration file has its credentials inside.
      if (/[:=]/.test(value) && !value.startsWith('-----BEGIN')) find(value);
    },
    notice(name, text = '') {
      known.spare(name);
      for (const { 0: setting, index } of matchesOf(LIKELY_SETTING, text)) {
        // Replicas repeat their settings.
        if (noticed.has(setting) || noticed.size >= MAX_NOTICED) continue;
        noticed.add(structuredClone(setting));
        find(text.slice(Math.max(0, index - 80), index + 400));
      }
    },
  };
}

/** A report is swept again, and a mark must not be taken for a value. */
function isMaskedAlready(text: string, { start, end }: Mask): boolean {
  const opened = /\[[a-z:-]{0,33}$/.exec(text.slice(Math.max(0, start - 34), start))?.[0] ?? '';
  const closed = /^[a-z:-]{0,33}\]/.exec(text.slice(end, end + 34))?.[0] ?? '';
  const value = text.slice(start, end);
  return [value, opened + value + closed].some((candidate) => candidate.replace(MARK, '').trim() === '');
}

export const redact = (text: string, redactor: Redactor): string => applyMasks(text, redactor.find(text));
