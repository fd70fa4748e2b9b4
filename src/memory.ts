// V8 aborts the process when its heap is full, so work that grows with the input stops shortly before that.
import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from 'node:v8';
import { InputError } from './input/input.ts';

const MiB = 1024 * 1024;
/** V8 collects garbage halfway between what lives and the limit, so past this share the heap is not merely untidy. */
const FULL = 0.9;
const STEPS_PER_CHECK = 2048;

/**
 * Of the old generation. The limit that V8 states includes the young one, whose size differs between versions. That is
 * a few percent of a default heap, but much of one that was set small.
 */
function heapLimit(): number {
  const flags = [process.env.NODE_OPTIONS, ...process.execArgv].join(' ');
  const given = [...flags.matchAll(/--max[-_]old[-_]space[-_]size=(\d+)/g)].at(-1)?.[1];
  return Number(given) * MiB || getHeapStatistics().heap_size_limit;
}

const limit = heapLimit();

/** Ends a sentence that begins "it needs". */
export const MORE_MEMORY =
  `more than the ${Math.round(limit / MiB)} MiB of memory that Node allows; ` +
  `raise that with NODE_OPTIONS=--max-old-space-size=${Math.round((2 * limit) / MiB)}`;

export class OutOfMemory extends InputError {
  constructor() {
    super(`The input needs ${MORE_MEMORY}.`);
  }
}

function used(): number {
  const old = getHeapSpaceStatistics().filter(({ space_name }) => !space_name.startsWith('new_'));
  return old.reduce((sum, { space_used_size }) => sum + space_used_size, 0);
}

export const hasRoomFor = (bytes: number): boolean => used() + bytes < FULL * limit;

let tightenAt = Infinity;

/**
 * V8 lets the heap grow to four times what lives before it collects, which is fast, and fine while that is little.
 * This changes the whole process, so the library leaves it alone.
 */
export function keepHeapTight(): void {
  tightenAt = 128 * MiB;
}

let steps = 0;

/** To be called at each small step of work, such as an object read. */
export function watchMemory(): void {
  if (++steps % STEPS_PER_CHECK !== 0) return;
  if (!hasRoomFor(0)) throw new OutOfMemory();
  if (used() < tightenAt) return;
  setFlagsFromString('--heap-growing-percent=25');
  tightenAt = Infinity;
}
