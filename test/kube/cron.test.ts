import { expect, it } from 'vitest';
import { longestPause } from '../../src/kube/cron.ts';
import { DAY, HOUR } from '../../src/kube/durations.ts';

it.each([
  ['*/5 * * * *', HOUR],
  ['30 2 * * *', 2 * DAY],
  ['@weekly', 14 * DAY],
  ['0 0 31 * ?', 62 * DAY],
  ['0 0 30 2 *', undefined],
  ['@every 90m', undefined],
  ['TZ=UTC 0 * * * *', undefined],
  ['', undefined],
])('bounds the pause of "%s"', (schedule, pause) => {
  expect(longestPause(schedule)).toBe(pause);
});
