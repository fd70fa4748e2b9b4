import type { CaptureTime, Moment } from '../contract/index.ts';
import { Ago } from '../documents/index.ts';

/** Milliseconds since the epoch, or an age. */
export type Instant = number | Ago | undefined;

const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

export function instantOf(value: unknown): Instant {
  if (value instanceof Ago) return value;
  const time = typeof value === 'string' && RFC_3339.test(value) ? Date.parse(value) : NaN;
  // Go prints an unset time as the year 1.
  return time > 0 ? time : undefined;
}

/** Relates times to the capture. Objects hold it before `now` is set, because `now` is worked out from them. */
export class Clock {
  now: CaptureTime | undefined;

  time(instant: Instant): number | undefined {
    if (!(instant instanceof Ago)) return instant;
    return this.now?.known ? this.now.time - instant.milliseconds : undefined;
  }

  age(instant: Instant): number | undefined {
    if (instant instanceof Ago) return instant.milliseconds;
    return instant === undefined || !this.now ? undefined : Math.max(0, this.now.time - instant);
  }

  isYoungerThan(instant: Instant, milliseconds: number): boolean {
    const age = instant instanceof Ago || this.now?.known ? this.age(instant) : undefined;
    return age !== undefined && age < milliseconds;
  }
}

export abstract class ClockedMoment implements Moment {
  constructor(protected readonly clock: Clock) {}

  protected abstract instant(): Instant;

  time(): number | undefined {
    return this.clock.time(this.instant());
  }

  age(): number | undefined {
    return this.clock.age(this.instant());
  }

  isYoungerThan(milliseconds: number): boolean {
    return this.clock.isYoungerThan(this.instant(), milliseconds);
  }
}
