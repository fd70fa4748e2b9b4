import { Command, CommanderError, Option } from 'commander';
import { writeFileSync } from 'node:fs';
import { analyze } from '../analyze.ts';
import { InputError } from '../input/index.ts';
import { formatOfFile, render, REPORT_FORMATS, type ReportFormat } from '../report/index.ts';

const program = new Command('gatherlens').exitOverride();
program
  .command('analyze', { isDefault: true })
  .argument('<input...>')
  .addOption(new Option('--format <format>').choices(REPORT_FORMATS).default('text'))
  .option('-o, --output <file>', 'write a report', (file: string, files: string[]) => [...files, file], [])
  .action(async (inputs: string[], { format, output }: { format: ReportFormat; output: string[] }) => {
    const report = await analyze(inputs);
    for (const file of output) writeFileSync(file, render(report, formatOfFile(file) ?? 'text'));
    process.stdout.write(render(report, format));
  });

program.parseAsync().catch((error: unknown) => {
  if (error instanceof InputError) process.stderr.write(`${error.message}\n`);
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = 2;
});
