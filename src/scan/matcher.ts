import type { Signature } from '../contract/index.ts';
import { lineText } from './line-text.ts';

const CLOCK_TIME = /[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?![\d:])/g;
const MAX_REMEMBERED_BYTES = 4 * 1024 * 1024;
/** After a cache full of lines that hardly came again, this many times as many are matched without it. */
const REST = 8;

export interface Match {
  readonly captures: Readonly<Record<string, string | undefined>>;
  /** The same for matches that fold. */
  readonly key: string;
}

/** What the signatures that were tried make of a line, and of those that differ from it only in their time. */
type Verdicts = Map<Signature, Match | undefined>;

/** One line that some signatures may match. */
export class SuspectLine {
  private text: string | undefined;

  constructor(
    private readonly raw: string,
    private readonly verdicts?: Verdicts,
  ) {}

  matchOf(signature: Signature): Match | undefined {
    if (this.verdicts?.has(signature) && !signature.seesTimes) return this.verdicts.get(signature);
    const result = signature.pattern.exec((this.text ??= lineText(this.raw)));
    const captures = result?.groups ?? {};
    const match = result ? { captures, key: Object.values(captures).join('\0') } : undefined;
    this.verdicts?.set(signature, match);
    return match;
  }
}

/** Six in seven error lines repeat an earlier one but for the time, and patterns are most of what a scan costs. */
export class VerdictCache {
  private readonly known = new Map<string, Verdicts>();
  private size = 0;
  private hits = 0;
  private linesToSkip = 0;

  lineOf(raw: string): SuspectLine {
    return new SuspectLine(raw, this.linesToSkip-- > 0 ? undefined : this.verdictsOn(raw));
  }

  private verdictsOn(raw: string): Verdicts {
    const key = raw.replace(CLOCK_TIME, ' ');
    const known = this.known.get(key);
    if (known) {
      this.hits++;
      return known;
    }
    if (this.size > MAX_REMEMBERED_BYTES) this.forget();
    const verdicts: Verdicts = new Map();
    this.known.set(key, verdicts);
    this.size += key.length + 256;
    return verdicts;
  }

  private forget(): void {
    this.linesToSkip = this.hits < this.known.size / 2 ? REST * this.known.size : 0;
    this.known.clear();
    this.size = this.hits = 0;
  }
}
