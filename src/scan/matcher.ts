import type { Signature } from '../contract/index.ts';
import { lineText } from './line-text.ts';

const CLOCK_TIME = /[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?![\d:])/g;
const MAX_REMEMBERED_BYTES = 8 * 1024 * 1024;

export interface Match {
  readonly captures: Readonly<Record<string, string | undefined>>;
  /** The same for matches that fold. */
  readonly key: string;
}

/** What the signatures make of one line. Each is tried when it is first asked about. */
export class LineVerdicts {
  private readonly verdicts = new Map<Signature, Match | undefined>();

  matchOf(signature: Signature, raw: string): Match | undefined {
    if (this.verdicts.has(signature) && !signature.seesTimes) return this.verdicts.get(signature);
    const result = signature.pattern.exec(lineText(raw));
    const captures = { ...result?.groups };
    const match = result ? { captures, key: Object.values(captures).join('\0') } : undefined;
    this.verdicts.set(signature, match);
    return match;
  }
}

/** Six in seven error lines repeat an earlier one but for the time, and patterns are most of what a scan costs. */
export class VerdictCache {
  private readonly known = new Map<string, LineVerdicts>();
  private size = 0;

  verdictsOn(raw: string): LineVerdicts {
    const key = raw.replace(CLOCK_TIME, ' ');
    const known = this.known.get(key);
    if (known) return known;
    if (this.size > MAX_REMEMBERED_BYTES) {
      this.known.clear();
      this.size = 0;
    }
    const verdicts = new LineVerdicts();
    this.known.set(key, verdicts);
    this.size += key.length + 256;
    return verdicts;
  }
}
