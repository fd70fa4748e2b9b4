// The errors that are kept of every log, and whether one is still going on.
import { uniqueBy, type Log, type LogMatch, type Signature } from '../contract/index.ts';
import { MINUTE } from '../kube/durations.ts';
import { isCurrent, RETRY_WINDOW } from '../views/logs.ts';
import { once } from '../views/view.ts';
import { errorKey, FAMILIES, parseApiErrors, type ApiError } from './errors/api/index.ts';
import { hasErrorWords } from './errors/causes.ts';
import { fingerprintOf } from './errors/fingerprint.ts';
import { fromLine, type LoggedMessage, type Message } from './message.ts';

/** Control planes miss these by the hundred while all is well. */
const isChatter = (error: ApiError) =>
  error.type === 'not-found' && /^(pod|node|event|endpoint|replicaset|(cluster)?role)s?(\.|$)/i.test(error.resource);

/** One for each family, so that a flood of one kind of error cannot push the others out of a log's folds. */
const apiErrors: readonly Signature[] = Object.entries(FAMILIES).map(([family, forms]) => ({
  id: `api-error/${family}`,
  literals: [...new Set(forms.flatMap(({ literals }) => literals))],
  pattern: {
    exec(text) {
      const errors = parseApiErrors(text, forms).filter((error) => !isChatter(error));
      return errors.length > 0 ? { groups: { errors: errors.map(errorKey).join() } } : null;
    },
  },
}));

const CALLED = /(?:dial tcp|lookup|ECONN\w{5,7}|[Cc]onnect\w{0,3} to) ([\w.-]{1,253})/;

/** Any other error. Lines fold with their names and numbers removed, apart from the server that was called. */
const errorLine: Signature = {
  id: 'error-line',
  literals: [
    ...[
      ' error ',
      ' error:',
      'error: ',
      'Error: ',
      'level=error',
      'level=fatal',
      ' ERROR ',
      '[ERROR]',
      '[error]',
      'Exception',
    ],
    ...['failed to', 'Failed to', ' failed:', 'unable to', 'Unable to', 'could not', 'Could not', ' cannot '],
    ...['refused', 'REFUSED', 'timed out', 'timeout', 'no such host', 'no route to', 'unreachable', 'x509: cert'],
    ...['available for', 'instance for', 'upstream', 'denied for', 'oo many c', 'read-only', 'ENOTFOUND', 'ETIMEDOUT'],
    ...[
      'oo Many R',
      'oo many r',
      'rate limit',
      'HTTP 429',
      'code 429',
      'status 429',
      'status=429',
      'o space left',
      'READONLY',
    ],
  ],
  pattern: { exec: (text) => ({ groups: { error: fingerprintOf(text), host: CALLED.exec(text)?.[1] } }) },
};

/** controller-runtime's line for a failed reconcile, kept for each object. */
const reconcileFailed: Signature = {
  id: 'controllers/reconcile-failed',
  literals: ['Reconciler error'],
  pattern: /\bname"?[:=] ?"(?<name>[^"]{1,253})"/,
};

export const errorSignatures: readonly Signature[] = [...apiErrors, errorLine, reconcileFailed];

export type FoldedMessage = LoggedMessage & { readonly logged: { readonly match: LogMatch } };

function foldsOf(log: Log, signatures: readonly Signature[]): FoldedMessage[] {
  const matches = signatures.flatMap(({ id }) => log.matches.filter(({ signature }) => signature === id));
  // Of two folds that end on one line, the one that left out more has counted more.
  const distinct = uniqueBy(
    matches.sort((a, b) => a.linesAfter - b.linesAfter || b.count - a.count),
    ({ last }) => last.number,
  );
  return distinct.map((match) => fromLine({ log, line: match.last, match }) as FoldedMessage);
}

/** Every different API error of a log, however old, the latest first. Filter with `isCurrent` or `isAtEnd`. */
export const apiErrorsLoggedIn = once((log: Log): readonly FoldedMessage[] => foldsOf(log, apiErrors));

/** As `apiErrorsLoggedIn`, for errors of every sort. */
export const errorsLoggedIn = once((log: Log): readonly FoldedMessage[] => foldsOf(log, errorSignatures));

/** The last entries of a log, oldest first, each with its count where that is known. */
export const lastMessagesIn = once((log: Log): readonly LoggedMessage[] => {
  const folds = new Map(errorsLoggedIn(log).map(({ logged }) => [logged.line.number, logged.match]));
  return log.entries.map((line) => fromLine({ log, line, match: folds.get(line.number) }));
});

/** Its logger calls it an error or, having no levels, it reads like one. */
export function isErrorLine(message: LoggedMessage): boolean {
  const { level } = message.logged.line;
  return level ? level === 'error' || level === 'fatal' : hasErrorWords(message.text) || message.class !== undefined;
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
  if (count < 2 || log.origin.previous || log.origin.rotated) return false;
  const [start, latest, end] = [first.time(), last.time(), log.end.time()];
  const isTimed = start !== undefined && latest !== undefined && end !== undefined;
  if (isTimed ? !isCurrent(match) : (log.end.age() ?? 0) > RETRY_WINDOW) return false;
  const span = isTimed ? latest - start : 0;
  const patience = Math.min(span, Math.max(MINUTE, (8 * span) / (count - 1)));
  // Other informers of the same process sync meanwhile, so a recovery counts only after a first short burst.
  const isOver = span < MINUTE && log.tail.some((line) => line.number > last.number && RECOVERED.test(line.text));
  // An exception's line has no time, and its stack trace is no sign that the program has moved on.
  const lines = last.number - first.number;
  const linePatience = Math.max(LAST_LINES, Math.min(lines, (2 * lines) / (count - 1)));
  return !isOver && (linesAfter <= 2 || (isTimed ? end - latest <= patience : linesAfter <= linePatience));
}

/** Whether a line is known to have kept coming for longer than a burst at start-up does. */
export const hasLasted = ({ first, last }: LogMatch): boolean =>
  (last.time() ?? 0) - (first.time() ?? Infinity) >= 2 * MINUTE;

const CONNECTED = /\b(connected|start completed|started \S{1,80} in \d|connection established)/i;

/** A client that is refused while its server starts logs little once it is let in. */
export const hasConnectedSince = ({ logged: { log, line } }: LoggedMessage): boolean =>
  log.tail.some(({ number, text }) => number > line.number && CONNECTED.test(text) && !hasErrorWords(text));

const NON_FATAL =
  /\boptional\b|using (the )?default|skipping|ignoring|falling back|will be created|\bcreating (it|one|a new)\b|not required|disabl(ed|ing)|the object has been modified/i;

/** The program says that it carries on without what failed. */
export const isNonFatal = ({ text, logged, class: errorClass }: Message): boolean =>
  (NON_FATAL.test(text) && errorClass !== 'credentials') ||
  (errorClass === 'not-found' && logged?.line.level === 'info');

/** A controller that cannot fill its cache reconciles nothing, whichever kind it is that it cannot list. */
export const isAboutKind = (error: ApiError): boolean =>
  error.type === 'denied'
    ? ['list', 'watch'].includes(error.access.verb)
    : ['not-served', 'conversion-failed'].includes(error.type);
