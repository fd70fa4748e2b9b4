import { spawn } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { isSea } from 'node:sea';
import { formatAge } from '../kube/durations.ts';

export interface ChildLimits {
  readonly milliseconds: number;
  readonly bytes: number;
}

const MiB = 1024 * 1024;
const POLL_INTERVAL = 100;

/** Runs this same program again. Gives why it failed, or `undefined` if it did not. */
export function runSelf(
  args: readonly string[],
  limits: ChildLimits,
  signal: AbortSignal,
): Promise<string | undefined> {
  const script = isSea() ? [] : process.argv.slice(1, 2);
  const megabytes = Math.ceil(limits.bytes / MiB);
  const child = spawn(process.execPath, [...script, ...args], {
    stdio: ['ignore', 'ignore', 'pipe'],
    env: { ...process.env, NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} --max-old-space-size=${megabytes}` },
    signal,
    killSignal: 'SIGKILL',
  });

  const outOfMemory = `It needed more than ${megabytes} MiB; raise --max-memory.`;
  let verdict: string | undefined;
  let errors = '';
  const stop = (reason: string) => {
    verdict ??= reason;
    child.kill('SIGKILL');
  };
  const deadline = setTimeout(
    stop,
    Math.min(limits.milliseconds, 2 ** 31 - 1),
    `It took longer than ${formatAge(limits.milliseconds)}; raise --timeout.`,
  );
  const watch = setInterval(() => {
    void residentBytes(child.pid).then((bytes) => {
      if (bytes > limits.bytes) stop(outOfMemory);
    });
  }, POLL_INTERVAL);
  child.stderr.on('data', (chunk: Buffer) => (errors = (errors + chunk.toString()).slice(-16_384)));
  child.on('error', (error) => (verdict ??= error.message));

  return new Promise((resolve) => {
    child.on('close', (code, killedBy) => {
      clearTimeout(deadline);
      clearInterval(watch);
      if (code === 0) resolve(undefined);
      else if (verdict) resolve(verdict);
      else if (/heap out of memory|Fatal.*OOM|out of memory|--max-old-space-size/i.test(errors)) resolve(outOfMemory);
      else resolve(killedBy ? `It was ended by ${killedBy}.` : (errors.trim().split('\n').at(-1) ?? ''));
    });
  });
}

/** Node's own limit covers only its heap, and not the buffers that files are read into. Linux tells the whole. */
async function residentBytes(pid: number | undefined): Promise<number> {
  const status = await readFile(`/proc/${pid ?? 0}/status`, 'utf8').catch(() => '');
  return Number(/^VmRSS:\s+(\d+)/m.exec(status)?.[1] ?? 0) * 1024;
}
