import type { Certainty, Log, LogLine } from '../../src/contract/index.ts';
import { parseApiErrors, type ApiError } from '../../src/kube/api-errors/index.ts';
import { isRoutine, ROUTINE_LEVEL, stillRepeats } from '../../src/views/api-errors.ts';
import { isAboutKind, type Logged } from '../../src/views/complaints.ts';

const ALARMING = /^[EF]\d{4} |\b(error|fatal|panic|critical|emerg)\b|Exception\b|[a-z]Error\b|\b(failed|unable) to\b/i;
const STACK_FRAME =
  /^\s|^goroutine \d|^created by |^[\w./*()[\]-]{1,300}\([^()]{0,300}\)$|^[\w-]{1,60}\.[\w./*()[\]-]{1,300}$/;

/** How a controller ends when it could not list or find a kind. */
const CACHE_TIMEOUT = /caches? to (be )?sync|failed to sync|[Tt]imeout: failed waiting for|Could not wait for Cache/;
/** Last words that only sum up what went before. */
const GIVING_UP =
  /giving up|retries|attempts|exiting|exit (status|code)|shutting down|timed out waiting|context (canceled|deadline)|leader ?election lost|(not|to) (connect|start|initiali[sz]e)|start-?up|problem running/i;

const isAlarming = ({ text }: LogLine) => ALARMING.test(text) && !ROUTINE_LEVEL.test(text) && !STACK_FRAME.test(text);

const FEW_LINES = 5;

function linesAfter(log: Log, line: LogLine): LogLine[] {
  return log.tail.filter(({ number, text }) => number > line.number && !STACK_FRAME.test(text));
}

/** Whether an error in the log of a container that has ended is what it died of. */
export function bearingOnDeath(error: ApiError, { log, line, match }: Logged): Certainty | undefined {
  const later = linesAfter(log, line);
  if (isAboutKind(error) && later.some(({ text }) => CACHE_TIMEOUT.test(text))) return 'proven';
  if (isRoutine(line.text, error)) return undefined;

  const lastAlarm = later.findLast(isAlarming);
  const wasStuckOnIt = match !== undefined && stillRepeats(match);
  if (!lastAlarm) {
    if (later.length <= FEW_LINES) return isAlarming(line) || later.length === 0 ? 'proven' : 'likely';
    return wasStuckOnIt ? 'likely' : undefined;
  }
  const finalErrors = parseApiErrors(lastAlarm.text).filter(({ type }) => type !== 'cache-timeout');
  // Of several kinds that are missing, one happens to be named last.
  if (finalErrors.length > 0)
    return isAboutKind(error) && finalErrors.some(({ type }) => type === error.type) ? 'likely' : undefined;
  return GIVING_UP.test(lastAlarm.text) && (later.length <= FEW_LINES || wasStuckOnIt) ? 'likely' : undefined;
}

/** Whether an error in the log of a running container is what holds it up. */
export function bearingOnWait(error: ApiError, { log, line, match }: Logged): Certainty | undefined {
  if (isRoutine(line.text, error)) return undefined;
  if (match && stillRepeats(match)) return isAboutKind(error) ? 'proven' : 'likely';
  const isRetried = (match?.count ?? 0) > 1 && isAboutKind(error);
  return linesAfter(log, line).length <= (isRetried ? 2 * FEW_LINES : 1) ? 'likely' : undefined;
}
