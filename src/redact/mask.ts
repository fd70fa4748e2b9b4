export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A stretch of text that must not be shown. */
export interface Mask extends Span {
  /** Shown as `[redacted:kind]`. */
  readonly kind: string;
}

/** Its masks may overlap and come in any order. It must run in linear time. */
export type Rule = (text: string) => Iterable<Mask>;

export const MARK = /\[redacted:[a-z-]{1,24}\]/g;

/** Masks the pattern's first group, or all of the match if it has none. */
export function byPattern(kind: string, pattern: RegExp, isSecret: (value: string) => boolean = () => true): Rule {
  return fromEach(new RegExp(pattern, `${pattern.flags}dg`), ({ indices }, text) => {
    const [start, end] = indices?.[1] ?? indices?.[0] ?? [0, 0];
    return isSecret(text.slice(start, end)) ? [{ kind, start, end }] : [];
  });
}

/** `matchAll` without its copy of the pattern, which costs more than the search does on a short text. */
export function* matchesOf(pattern: RegExp, text: string): Generator<RegExpExecArray> {
  for (let match = searchFrom(pattern, text, 0); match; match = searchFrom(pattern, text, endOfMatch(match)))
    yield match;
}

/** For a global or sticky pattern. */
export function searchFrom(pattern: RegExp, text: string, start: number): RegExpExecArray | undefined {
  pattern.lastIndex = start;
  return pattern.exec(text) ?? undefined;
}

export const endOfMatch = (match: RegExpExecArray): number => match.index + match[0].length;

/**
 * Calls `read` at each match that no earlier call has masked. A rule may therefore look as far ahead as it masks, and
 * still be linear.
 */
export function fromEach(pattern: RegExp, read: (match: RegExpExecArray, text: string) => readonly Mask[]): Rule {
  return (text) => {
    const masks: Mask[] = [];
    let match = searchFrom(pattern, text, 0);
    while (match) {
      for (const mask of read(match, text)) masks.push(mask);
      match = searchFrom(pattern, text, Math.max(endOfMatch(match), masks.at(-1)?.end ?? 0));
    }
    return masks;
  };
}

/** In order and without overlaps. Of masks that start together, the first names the kind. */
export function merge(masks: readonly Mask[]): Mask[] {
  const merged: Mask[] = [];
  for (const mask of masks.filter(({ start, end }) => start < end).sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && mask.start <= last.end) merged[merged.length - 1] = { ...last, end: Math.max(last.end, mask.end) };
    else merged.push(mask);
  }
  return merged;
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
