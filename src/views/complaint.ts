import { type Citable, type Log, type LogLine, type LogMatch } from '../contract/index.ts';
import { parseApiErrors, type ApiError } from '../kube/api-errors/index.ts';

/** A message that bears on a problem now. Cite it with `focusOn(complaint, error.text)`. */
export interface Complaint extends Citable {
  readonly source: 'condition' | 'status' | 'event' | 'termination' | 'log' | 'controller-log';
  readonly text: string;
  readonly errors: readonly ApiError[];
  readonly logged?: Logged;
}

/** Where a line of a log stands, and how often it occurs. */
export interface Logged {
  readonly log: Log;
  readonly line: LogLine;
  readonly linesAfter: number;
  readonly count: number;
  /** Left out for a line that is known only as one of the last. */
  readonly match?: LogMatch;
}

export function complaint(source: Complaint['source'], text: string, evidence: Citable): Complaint {
  return { source, text, errors: parseApiErrors(text), cite: (focus) => evidence.cite(focus) };
}

export function loggedAs(match: LogMatch): Logged {
  const { log, last, count, linesAfter } = match;
  return { log, line: last, count, linesAfter, match };
}

export const fromMatch = (source: Complaint['source'], match: LogMatch): Complaint => ({
  ...complaint(source, match.last.text, match),
  logged: loggedAs(match),
});
