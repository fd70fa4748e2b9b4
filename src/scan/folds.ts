import type { Signature } from '../contract/index.ts';
import type { Passage, Span } from '../documents/index.ts';
import type { Match } from './matcher.ts';

/** How many different captures one signature keeps in one log. The least recently seen make room. */
const MAX_FOLDS = 64;

/** A line of the chunk that is being scanned. */
export interface Hit extends Span {
  readonly number: number;
}

/** A line with a few around it. */
export interface KeptLine {
  readonly passage: Passage;
  readonly span: Span;
  readonly number: number;
}

export interface Fold {
  readonly signature: string;
  readonly captures: Match['captures'];
  readonly count: number;
  readonly first: KeptLine;
  readonly last: KeptLine;
}

interface OpenFold extends Match {
  count: number;
  first: Hit | KeptLine;
  last: Hit | KeptLine;
}

/** The matches of one log, counted by signature and captures. */
export class Folds {
  /** The signatures that matched with more different captures than were kept. */
  readonly overflowed = new Set<string>();
  /** Of each signature, the least recently seen first. */
  private readonly bySignature = new Map<Signature, Map<string, OpenFold>>();
  private readonly touched = new Set<Map<string, OpenFold>>();

  count(signature: Signature, { captures, key }: Match, hit: Hit): void {
    let folds = this.bySignature.get(signature);
    if (!folds) this.bySignature.set(signature, (folds = new Map<string, OpenFold>()));
    const fold = folds.get(key) ?? { captures, key, count: 0, first: hit, last: hit };
    fold.count++;
    fold.last = hit;
    if (fold.count > 1) folds.delete(key);
    folds.set(key, fold);
    this.touched.add(folds);
    if (folds.size <= MAX_FOLDS) return;
    const [stalest = ''] = folds.keys();
    folds.delete(stalest);
    this.overflowed.add(signature.id);
  }

  /** At the end of a chunk, since most lines that matched in it have given way to later ones by then. */
  settle(keep: (hit: Hit) => KeptLine): void {
    const kept = (line: Hit | KeptLine) => ('passage' in line ? line : keep(line));
    for (const folds of this.touched)
      for (const fold of folds.values()) {
        fold.first = kept(fold.first);
        fold.last = fold.count === 1 ? fold.first : kept(fold.last);
      }
    this.touched.clear();
  }

  /** In the order of their last lines. Every chunk must have been settled. */
  end(): Fold[] {
    return [...this.bySignature]
      .flatMap(([{ id }, folds]) =>
        [...folds.values()].map(
          ({ captures, count, first, last }) =>
            ({ signature: id, captures: { ...captures }, count, first, last }) as Fold,
        ),
      )
      .sort((a, b) => a.last.number - b.last.number || (a.signature < b.signature ? -1 : 1));
  }
}
