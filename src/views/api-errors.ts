import { uniqueBy, type Log, type LogMatch, type Signature } from '../contract/index.ts';
import { errorKey, FAMILIES, parseApiErrors, type ApiError } from '../kube/api-errors/index.ts';

/** One for each family, so that a flood of one kind of error cannot push the others out of a log's folds. */
export const apiErrorSignatures: readonly Signature[] = Object.entries(FAMILIES).map(([family, forms]) => ({
  id: `api-error/${family}`,
  literals: [...new Set(forms.flatMap(({ literals }) => literals))],
  pattern: {
    exec(text) {
      const errors = parseApiErrors(text, forms);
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
