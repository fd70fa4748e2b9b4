// Whether a text gives a reason, or only passes on that something else failed.
import { classify, isConnectionError } from './classes.ts';

const MAX_TEXT = 4000;

const ERROR_WORDS =
  /\b(fail|error|wrong|invalid|unable|cannot|can't|could ?n[o']t|denied|refus|reject|forbidden|missing|not found|no such|unsupported|not (allowed|permitted|supported|valid|defined|configured)|must |should be|expired|exceed|conflict|already|timeout|timed out|fatal|panic|corrupt|mismatch|unexpected|illegal)|Exception\b|[a-z]Error\b/i;

/** Ends that say that the program or a wait is over, and not why. */
const GIVING_UP =
  /(exit(ed)?( with)? (status|code):? ?\d{1,3}|non-zero exit\D{0,20}\d{0,3}|timed out waiting for [^:]{1,80}|context (canceled|deadline exceeded)|giving up[^:]{0,60}|(max(imum)? )?(retries|attempts)( \w{1,12}){0,3}|exiting|shutting down|abort(ed|ing)|caught signal[^:]{0,40}|leader ?election lost|backoff ?limit( ?exceeded)?|(specified|progress) deadline( exceeded)?|timed out progressing|(failed|unable) to (start|initiali[sz]e|connect)( \w{1,20}){0,2}|start-?up (failed|aborted|error)|problem running \w{1,20}|cache to be synced[^:]{0,80}|caches? to sync)\W{0,6}$/i;

/** What an object says while it waits for another. */
const WAITING =
  /\bwait(ing|s)?\b|pending|in progress|progressing|not (yet )?(ready|available|healthy|running)|unavailable|unhealthy|degraded|creating|initiali[sz]ing|minimum availability|\b\d{1,4} ?(of|\/) ?\d{1,4}\b|\w=(False|True|Unknown)\b|replicas? (is|are|ready|available)/i;

/** These repeat a pod's state. */
const BACK_OFF = /^(back-off|Error: (ErrImagePull|ImagePullBackOff)$|containers with )/i;

export const hasErrorWords = (text: string): boolean => ERROR_WORDS.test(text.slice(0, MAX_TEXT));

/** `exit status 1`, `giving up`, `timed out waiting for the condition`: the reason stands elsewhere. */
export const isSummary = (text: string): boolean => GIVING_UP.test(text.slice(-200)) && !classify(text);

/** Errors are wrapped from the left, so the cause stands last. */
export const lastClauseOf = (text: string): string =>
  text
    .slice(0, MAX_TEXT)
    .split(/: (?=\S)/)
    .at(-1) ?? '';

/** Whether a status message, an event or a log line says what is wrong, in whatever words. */
export function statesCause(text: string): boolean {
  if (classify(text)) return true;
  if (isSummary(text) || BACK_OFF.test(text) || !hasWords(text, 3)) return false;
  // One fault in a list is enough, whatever else is awaited.
  const items = text.slice(0, MAX_TEXT).split('; ');
  return !onlyWaits(text) || (items.length > 1 && items.some((item) => hasErrorWords(item) && !onlyWaits(item)));
}

const hasWords = (text: string, count: number) => text.trim().split(/\s+/, count).length === count;

/** In "classes were skipped while waiting for Ceph" the wait is only the occasion. */
function onlyWaits(text: string): boolean {
  const clause = lastClauseOf(text);
  const [main = ''] = clause.split(' while waiting ');
  return WAITING.test(hasWords(main, 4) ? main : clause);
}

/** As `statesCause`, less the errors that only point at whatever was called. */
export const statesOwnCause = (text: string): boolean => statesCause(text) && !isConnectionError(classify(text)?.class);
