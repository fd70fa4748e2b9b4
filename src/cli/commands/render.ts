import { Command } from 'commander';
import { anonymizeReport, sweepReport } from '../../report/index.ts';
import { addOptions, MASK_NOTHING, redactorFrom, withExamples } from '../flags.ts';
import { emit, prepareOutput, reportOptions, type ReportFlags } from '../report-output.ts';
import { readSavedReport } from '../saved-report.ts';

export function renderCommand(): Command {
  const command = new Command('render')
    .description('write a saved JSON report in another format, without the dump')
    .argument('<report>', 'a JSON report, or - for standard input')
    .action(run);
  return withExamples(
    addOptions(command, reportOptions()),
    'gatherlens render report.json -o report.html',
    'gatherlens render report.json --format jira --max-size 16000',
  );
}

async function run(file: string, flags: ReportFlags): Promise<void> {
  const redactor = (await redactorFrom(flags)) ?? MASK_NOTHING;
  const anonymize = await prepareOutput(flags, [file]);
  const swept = sweepReport(await readSavedReport(file), redactor);
  const { report, aliases } = anonymize
    ? anonymizeReport(swept, [], anonymize === true ? undefined : anonymize)
    : { report: swept };
  emit(report, aliases, flags);
}
