import { DAY, HOUR } from './durations.ts';

const MACROS = new Map([
  ['@hourly', '0 * * * *'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@weekly', '0 0 * * 0'],
  ['@monthly', '0 0 1 * *'],
]);

/**
 * An upper bound on the time between two runs of a cron schedule. There is none for a schedule that names months,
 * since February 30 never comes. A change to summer time can leave out a run that is tied to an hour.
 */
export function longestPause(schedule: string): number | undefined {
  const fields = (MACROS.get(schedule) ?? schedule).trim().split(/\s+/);
  const [, hasHours, hasDays, hasMonths, hasWeekdays] = fields.map((field) => field !== '*' && field !== '?');
  if (fields.length !== 5 || hasMonths) return undefined;
  if (hasDays) return 62 * DAY;
  if (hasWeekdays) return 14 * DAY;
  return hasHours ? 2 * DAY : HOUR;
}
