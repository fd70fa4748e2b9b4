export { printable } from './printable.ts';
/** A stretch of text that must not be shown. */
export interface Mask {
  readonly start: number;
  readonly end: number;
  /** Shown as `[redacted:kind]`. */
  readonly kind: string;
}

export interface Redactor {
  /** In order and without overlaps. Give it the surroundings too: they tell what a value is. */
  find(text: string): Mask[];
}

const RULES: [kind: string, pattern: RegExp][] = [
  ['private-key', /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----([^-]*)/dg],
  ['token', /\b(eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]*|sha256~[\w-]{20,})/dg],
  ['password', /:\/\/[^\s:/@]{1,100}:([^\s/@]{1,200})@/dg],
  ['password', /(?:password|passwd|token)["']?\s?[=:]\s?["']?([^\s"',]{4,})/dgi],
];

export function createRedactor(): Redactor {
  return {
    find: (text) =>
      RULES.flatMap(([kind, pattern]) =>
        [...text.matchAll(pattern)].map(({ indices }) => ({
          kind,
          start: indices?.[1]?.[0] ?? 0,
          end: indices?.[1]?.[1] ?? 0,
        })),
      ).sort((a, b) => a.start - b.start),
  };
}

/** The text from `start` to `end`, masked. A mask that spans lines is shown on each, so that line numbers hold. */
export function applyMasks(text: string, masks: readonly Mask[], start = 0, end = text.length): string {
  let result = '';
  let position = start;
  for (const mask of masks) {
    if (mask.end <= position || mask.start >= end) continue;
    const from = Math.max(position, mask.start);
    const to = Math.min(end, mask.end);
    result += text.slice(position, from) + text.slice(from, to).replace(/\S[^\n]*/g, `[redacted:${mask.kind}]`);
    position = to;
  }
  return result + text.slice(position, end);
}

export const redact = (text: string, redactor: Redactor): string => applyMasks(text, redactor.find(text));
