import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Times one whole process. */
export function time(program, ...args) {
  const start = performance.now();
  const { status, output } = spawnSync(program, args, { stdio: ['ignore', 'ignore', 'pipe', 'pipe'] });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${output?.[2]}`);
  return { seconds, megabytes: (Number(output[3]) * 1024) / 1e6 };
}

export const timeNode = (...args) =>
  time(process.execPath, '--require', join(import.meta.dirname, 'peak-memory.cjs'), ...args);

/** Takes turns, so that a busy spell of the machine hits all alike. Gives each contender's runs. */
export function interleave(rounds, ...contenders) {
  const results = Array.from({ length: rounds }, () => contenders.map((run) => run()));
  return contenders.map((_, index) => results.map((round) => round[index]));
}
