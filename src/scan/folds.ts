import type { Signature } from '../contract/index.ts';
import { watchMemory } from '../memory.ts';
import type { Hit, KeptLine } from './kept-line.ts';
import type { Match } from './matcher.ts';

/** How many different captures one signature keeps in one log. The least recently seen make room. */
const MAX_FOLDS = 64;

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

const isHit = (line: Hit | KeptLine) => 'start' in line;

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
    watchMemory();
    if (folds.size <= MAX_FOLDS) return;
    const [stalest = ''] = folds.keys();
    folds.delete(stalest);
    this.overflowed.add(signature.id);
  }

  /** At the end of a chunk, since most lines that matched in it have given way to later ones by then. */
  settle(keep: (hits: Set<Hit>) => Map<Hit, KeptLine>): void {
    const folds = [...this.touched].flatMap((byCaptures) => [...byCaptures.values()]);
    const kept = keep(new Set(folds.flatMap(({ first, last }) => [first, last]).filter(isHit)));
    const settled = (line: Hit | KeptLine) => (isHit(line) && kept.get(line)) || line;
    for (const fold of folds) [fold.first, fold.last] = [settled(fold.first), settled(fold.last)];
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
