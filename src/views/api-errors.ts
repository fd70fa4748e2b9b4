import { uniqueBy, type Log, type LogMatch, type Signature } from '../contract/index.ts';
import { MINUTE } from '../kube/durations.ts';
import { errorKey, FAMILIES, parseApiErrors, type ApiError } from '../kube/api-errors/index.ts';
import { isCurrent } from './logs.ts';

/** Control planes miss these by the hundred while all is well. */
const isChatter = (error: ApiError) =>
  error.type === 'not-found' && /^(pod|node|event|endpoint|replicaset|(cluster)?role)s?(\.|$)/i.test(error.resource);

/** One for each family, so that a flood of one kind of error cannot push the others out of a log's folds. */
export const apiErrorSignatures: readonly Signature[] = Object.entries(FAMILIES).map(([family, forms]) => ({
  id: `api-error/${family}`,
  literals: [...new Set(forms.flatMap(({ literals }) => literals))],
  pattern: {
    exec(text) {
      const errors = parseApiErrors(text, forms).filter((error) => !isChatter(error));
      return errors.length > 0 ? { groups: { errors: errors.map(errorKey).join() } } : null;
    },
  },
}));

export interface LoggedErrors {
  readonly match: LogMatch;
  /** Those of its last line. */
  readonly errors: readonly ApiError[];
}

const IDS = new Set(apiErrorSignatures.map(({ id }) => id));
const known = new WeakMap<Log, readonly LoggedErrors[]>();

/** Every different API error of a log, however old, the latest first. Filter with `isCurrent` or `isAtEnd`. */
export function errorsLoggedIn(log: Log): readonly LoggedErrors[] {
  const logged =
    known.get(log) ??
    uniqueBy(
      log.matches.filter(({ signature }) => IDS.has(signature)),
      ({ last }) => last.number,
    )
      .map((match) => ({ match, errors: parseApiErrors(match.last.text) }))
      .sort((a, b) => a.match.linesAfter - b.match.linesAfter);
  known.set(log, logged);
  return logged;
}

const RECOVERED = /[Cc]aches (are synced|populated)|Starting workers/;
/** Without times, this many lines from the end still count as the end. */
const LAST_LINES = 10;

/**
 * Stricter than `isCurrent`, for a line that is to raise an alarm by itself: it came more than once, and the silence
 * since is no longer than its own rhythm explains. Denials at start-up, before a binding arrived, fail this.
 */
export function stillRepeats(match: LogMatch): boolean {
  const { log, count, first, last, linesAfter } = match;
  if (count < 2 || !isCurrent(match)) return false;
  const [start, latest, end] = [first.time(), last.time(), log.end.time()];
  const isTimed = start !== undefined && latest !== undefined && end !== undefined;
  const span = isTimed ? latest - start : 0;
  const patience = Math.min(span, Math.max(MINUTE, (8 * span) / (count - 1)));
  // Other informers of the same process sync meanwhile, so a recovery counts only after a first short burst.
  const isOver = span < MINUTE && log.tail.some((line) => line.number > last.number && RECOVERED.test(line.text));
  return !isOver && (linesAfter <= 2 || (isTimed ? end - latest <= patience : linesAfter <= LAST_LINES));
}

export const ROUTINE_LEVEL = /^I\d{4} |\blevel"?[=:] ?"?(info|debug)|(^|[\s[])(INFO|DEBUG)[\s\]]| [ID] \| /;
const SHRUGS =
  /\boptional\b|using (the )?default|skipping|ignoring|falling back|will be created|\bcreating (it|one|a new)\b|not required|disabl(ed|ing)/i;

/** A program that says this has taken the error in its stride. */
export const isRoutine = (text: string, error: ApiError): boolean =>
  SHRUGS.test(text) || (error.type === 'not-found' && ROUTINE_LEVEL.test(text));

/** Whether a line is known to have kept coming for longer than a burst at start-up does. */
export const hasLasted = ({ first, last }: LogMatch): boolean =>
  (last.time() ?? 0) - (first.time() ?? Infinity) >= 2 * MINUTE;
