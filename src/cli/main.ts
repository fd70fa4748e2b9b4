#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { InputError } from '../input/index.ts';
import { keepHeapTight } from '../memory.ts';
import { RedactionError } from '../redact/index.ts';
import { ReportError } from '../report/index.ts';
import { analyzeCommand } from './commands/analyze.ts';
import { analyzersCommand } from './commands/analyzers.ts';
import { auditCommand } from './commands/audit.ts';
import { batchCommand } from './commands/batch.ts';
import { completionCommand } from './commands/completion.ts';
import { describeCommand } from './commands/describe.ts';
import { diffCommand } from './commands/diff.ts';
import { etcdCommand } from './commands/etcd.ts';
import { fleetCommand } from './commands/fleet.ts';
import { getCommand } from './commands/get.ts';
import { logsCommand } from './commands/logs.ts';
import { preflightCommand } from './commands/preflight.ts';
import { renderCommand } from './commands/render.ts';
import { timelineCommand } from './commands/timeline.ts';
import { whyCommand } from './commands/why.ts';
import { withExamples } from './flags.ts';
import { ClosedPipe, EXIT, print, warn } from './streams.ts';

/** Linked as `kubectl-gatherlens`, it is called as `kubectl gatherlens`, and its help says so. */
function nameAsCalled(): string {
  const [, client] =
    [process.argv0, process.argv[1] ?? '']
      .map((path) => /^(kubectl|oc)-gatherlens/.exec(basename(path)))
      .find(Boolean) ?? [];
  return client ? `${client} gatherlens` : 'gatherlens';
}

/** A bare word that names no file is meant as a command, and a mistyped one gets a suggestion. */
const isMeantAsCommand = (word: string) => /^[a-z]+$/i.test(word) && !existsSync(word);

function createProgram(firstArgument = ''): Command {
  const program = new Command(nameAsCalled())
    .description('Finds why a captured Kubernetes or OpenShift cluster is failing, and proves it. Works offline.')
    .version(manifest.version)
    .exitOverride()
    .configureOutput({
      writeOut: print,
      outputError: (text) => {
        warn(text.trimEnd());
      },
    });
  const commands = [
    analyzeCommand,
    whyCommand,
    getCommand,
    describeCommand,
    logsCommand,
    timelineCommand,
    etcdCommand,
    auditCommand,
    preflightCommand,
    diffCommand,
    renderCommand,
    analyzersCommand,
    batchCommand,
    fleetCommand,
    completionCommand,
  ];
  const byDefault = isMeantAsCommand(firstArgument) ? undefined : analyzeCommand;
  for (const create of commands)
    program.addCommand(create().copyInheritedSettings(program), { isDefault: create === byDefault });
  if (!byDefault) program.showHelpAfterError('There is no file or folder of that name either.');
  return withExamples(
    program,
    'gatherlens must-gather.tar.gz -o report.html',
    'gatherlens why must-gather.tar.gz node/worker-3',
    'gatherlens help analyze',
  );
}

function fail(error: unknown): void {
  if (error instanceof ClosedPipe || (error instanceof CommanderError && error.exitCode === 0)) return;
  process.exitCode = EXIT.unusable;
  if (error instanceof CommanderError) return;
  const isUsers = error instanceof InputError || error instanceof RedactionError || error instanceof ReportError;
  const detail = error instanceof Error && process.env.GATHERLENS_DEBUG ? (error.stack ?? '') : String(error);
  warn(isUsers ? error.message : `gatherlens failed unexpectedly: ${detail}. GATHERLENS_DEBUG=1 shows where.`);
}

keepHeapTight();
// Nobody is left to tell if standard error itself is closed.
process.stderr.on('error', () => undefined);
const args = process.argv.slice(2);
createProgram(args[0])
  .parseAsync(args.length > 0 ? args : ['--help'], { from: 'user' })
  .catch(fail);
