import { mkdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { siteAnalyzers } from '../../analyze.ts';
import { counted } from '../../contract/index.ts';
import type { TaskResult } from '../../fleet/batch.ts';
import type { Shard } from '../../fleet/tasks.ts';
import { InputError } from '../../input/index.ts';
import { MINUTE } from '../../kube/durations.ts';
import { redact } from '../../redact/index.ts';
import { checkWritable } from '../../write-file.ts';
import {
  addOptions,
  duration,
  expecting,
  ignoreFrom,
  limitOptions,
  MASK_NOTHING,
  redactOption,
  redactorFrom,
  siteOptions,
  size,
  wholeNumber,
  withExamples,
  type SiteFlags,
} from '../flags.ts';
import { anonymizeOption } from '../report-output.ts';
import { EXIT, print, warn } from '../streams.ts';

function parseShard(text: string): Shard | undefined {
  const [index = NaN, count = NaN] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  return index < count ? { index, count } : undefined;
}

/** Those that each `analyze` gets as they are. */
const passedOn = () => [...siteOptions(), redactOption(), anonymizeOption(), ...limitOptions()];

export function batchCommand(): Command {
  const command = new Command('batch')
    .description('analyse many inputs, each in a process of its own; run it again to go on')
    .argument('<input...>', 'inputs, or quoted patterns such as "incoming/*.tar.gz"')
    .requiredOption('--out <folder>', 'where the JSON and HTML reports go')
    .action(run);
  const options = [
    new Option('-j, --jobs <count>', 'how many at once')
      .argParser(wholeNumber(1))
      .default(availableParallelism(), 'one for each core'),
    new Option('--timeout <duration>', 'most time for one input').argParser(duration).default(30 * MINUTE, '30m'),
    new Option('--max-memory <size>', 'most memory for one input').argParser(size).default(2 ** 32, '4GiB'),
    new Option('--shard <i/n>', 'only part i of n, counted from 0').argParser(
      expecting('i/n with i from 0 to n-1', parseShard),
    ),
    new Option('--markdown', 'write a Markdown report too'),
  ];
  return withExamples(
    addOptions(command, options, passedOn()),
    "gatherlens batch 'incoming/*.tar.gz' --out reports --jobs 4",
    "gatherlens batch '/data/in/*' --out /data/out --shard $JOB_COMPLETION_INDEX/8",
  );
}

interface Flags extends SiteFlags {
  readonly out: string;
  readonly jobs: number;
  readonly timeout: number;
  readonly maxMemory: number;
  readonly shard?: Shard;
  readonly markdown?: boolean;
  readonly redact?: string[];
}

async function run(patterns: string[], flags: Flags): Promise<void> {
  const [{ findTasks }, { runBatch }] = await Promise.all([
    import('../../fleet/tasks.ts'),
    import('../../fleet/batch.ts'),
  ]);
  // A mistake in these would otherwise fail every input, one by one.
  const [redactor = MASK_NOTHING] = await Promise.all([
    redactorFrom(flags),
    ignoreFrom(flags),
    siteAnalyzers(flags.rules ?? [], []),
  ]);
  const tasks = await findTasks(patterns, flags.out, (text) => redact(text, redactor), flags.shard);
  makeFolder(flags.out);

  const counts = { analysed: 0, unchanged: 0, failed: 0 };
  function onResult({ task, outcome, error }: TaskResult) {
    counts[outcome]++;
    warn(
      `[${counts.analysed + counts.unchanged + counts.failed}/${tasks.length}] ${outcome} ${task.label}${error ? `: ${error}` : ''}`,
    );
  }
  await untilInterrupted((signal) =>
    runBatch(tasks, {
      out: flags.out,
      extensions: ['json', 'html', ...(flags.markdown ? ['md'] : [])],
      flags: passedOn().flatMap((option) =>
        asArguments(option, Reflect.get(flags, option.attributeName()) as FlagValue),
      ),
      settingsFiles: [...(flags.rules ?? []), ...(flags.ignoreFile ?? [])],
      jobs: flags.jobs,
      limits: { milliseconds: flags.timeout, bytes: flags.maxMemory },
      signal,
      onResult,
    }),
  );
  if (counts.failed > 0) process.exitCode = EXIT.someInputsFailed;
  print(
    `${counted(tasks.length, 'input')}: ${counts.analysed} analysed, ${counts.unchanged} unchanged, ${counts.failed} failed\n`,
  );
}

type FlagValue = string[] | number | true | undefined;

function asArguments({ long = '' }: Option, value: FlagValue): string[] {
  if (value === undefined) return [];
  return value === true ? [long] : [value].flat().map((item) => `${long}=${String(item)}`);
}

function makeFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new InputError(`The folder ${folder} cannot be made: ${(error as Error).message}.`);
  }
  checkWritable(join(folder, 'report.json'), []);
}

/** On Ctrl-C or a pod's termination, ends the child processes too. */
async function untilInterrupted(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  for (const [name, number] of [
    ['SIGINT', 2],
    ['SIGTERM', 15],
  ] as const) {
    process.once(name, () => {
      controller.abort();
      process.exit(128 + number);
    });
  }
  await work(controller.signal);
}
