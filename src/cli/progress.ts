import { formatAge } from '../kube/durations.ts';
import { byteSize } from '../report/wording.ts';

/** A run that is shorter than this shows nothing. */
const PATIENCE = 700;
const REDRAW_INTERVAL = 200;
const CLEAR_LINE = '\r\x1b[K';

export function describeProgress(bytes: number, total: number | undefined, elapsed: number): string {
  const rate = bytes / elapsed;
  const parts = [`Reading ${byteSize(bytes)}${total ? ` of ${byteSize(total)}` : ''}`, `${byteSize(rate * 1000)}/s`];
  return [...parts, ...(total && rate > 0 ? [`${formatAge((total - bytes) / rate)} left`] : [])].join(', ');
}

/** Shows one line of progress on standard error while `work` reads, if that is a terminal. */
export async function withProgress<Result>(
  work: (onProgress?: (bytes: number, total: number | undefined) => void) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return work();
  let start = performance.now();
  let nextDraw = start + PATIENCE;
  let lastBytes = 0;
  try {
    return await work((bytes, total) => {
      const now = performance.now();
      if (bytes < lastBytes) start = now - 1;
      lastBytes = bytes;
      if (now < nextDraw) return;
      nextDraw = now + REDRAW_INTERVAL;
      process.stderr.write(CLEAR_LINE + describeProgress(bytes, total, now - start));
    });
  } finally {
    process.stderr.write(CLEAR_LINE);
  }
}
