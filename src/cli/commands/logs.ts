import { statSync, createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Command, Option } from 'commander';
import { printLogs, type LogQuery } from '../../explore/logs.ts';
import { InputError, type Input } from '../../input/index.ts';
import {
  addOptions,
  clusterOption,
  duration,
  limitOptions,
  limitsFrom,
  MASK_NOTHING,
  namespaceOption,
  noRedactOption,
  redactOption,
  redactorFrom,
  selectorOption,
  wholeNumber,
  withExamples,
} from '../flags.ts';
import type { LookFlags } from '../open-cluster.ts';
import { print } from '../streams.ts';

export function logsCommand(): Command {
  const command = new Command('logs')
    .description("print a pod's log, or search all logs")
    .argument('<input>')
    .argument('[pod]', 'a pod, or kind/name of a workload or node')
    .action(run);
  const options = [
    namespaceOption(),
    new Option('-c, --container <name>', 'only this container'),
    selectorOption(),
    new Option('-p, --previous', "the container's previous run"),
    new Option('--tail <lines>', 'only the last lines of each log').argParser(wholeNumber(0)),
    new Option('--since <duration>', 'only lines this close to the capture time').argParser(duration),
    new Option('--grep <pattern>', 'search every log, journals and rotated ones too, for an RE2 pattern'),
    new Option('-i, --ignore-case', 'with --grep'),
  ];
  return withExamples(
    addOptions(command, options, clusterOption(), redactOption(), noRedactOption(), limitOptions()),
    'gatherlens logs must-gather.tar.gz deploy/tigera-operator --previous --tail 20',
    'gatherlens logs must-gather.tar.gz -n shop -l app=web --since 15m',
    "gatherlens logs must-gather.tar.gz --grep 'x509|is forbidden'",
  );
}

type Flags = LookFlags & Omit<LogQuery, 'redactor'> & { grep?: string; ignoreCase?: boolean };

async function run(input: string, target: string | undefined, flags: Flags): Promise<void> {
  if (!target && !flags.selector && flags.grep === undefined) throw new InputError('Name a pod, or give -l or --grep.');
  const matches =
    flags.grep === undefined
      ? undefined
      : (await import('../../site/log-pattern.ts')).compileSearch(flags.grep, flags.ignoreCase);
  const redactor = await redactorFrom(flags);
  const options = { analyzers: [], redactor: redactor ?? MASK_NOTHING, limits: limitsFrom(flags) };
  await printLogs(await rereadable(input), { ...flags, target, matches, redactor }, options, print);
}

/** Choosing logs takes two passes, and a pipe gives only one. */
async function rereadable(input: string): Promise<Input> {
  if (input !== '-' && !statSync(input, { throwIfNoEntry: false })?.isFIFO()) return input;
  const name = input === '-' ? 'stdin' : basename(input);
  return { name, files: { [name]: await buffer(input === '-' ? process.stdin : createReadStream(input)) } };
}
