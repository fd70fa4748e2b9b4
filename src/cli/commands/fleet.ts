import { dirname } from 'node:path';
import { Command } from 'commander';
import { summariseFleet } from '../../fleet/overview.ts';
import { renderFleet, type FleetFormat } from '../../fleet/render.ts';
import { writeAtomically } from '../../write-file.ts';
import { addOptions, repeatable, withExamples } from '../flags.ts';
import { outputFiles } from '../report-output.ts';
import { print } from '../streams.ts';

const FORMATS: Record<string, FleetFormat> = { '.html': 'html', '.md': 'markdown', '.csv': 'csv' };

export function fleetCommand(): Command {
  const command = new Command('fleet')
    .description('summarise a folder of reports: recurring causes, worst clusters, failed inputs')
    .argument('<folder>', 'of JSON reports, as batch writes them')
    .action(run);
  return withExamples(
    addOptions(command, repeatable('-o, --output <file>', 'write .html, .md or .csv; without it, Markdown is printed')),
    'gatherlens fleet reports -o reports/index.html -o fleet.csv',
  );
}

async function run(folder: string, { output }: { output?: string[] }): Promise<void> {
  const files = outputFiles(output, FORMATS, []);
  const { readReports } = await import('../../fleet/read-folder.ts');
  const { reports, failed } = await readReports(folder);
  const render = (format: FleetFormat, linkFrom: string) =>
    renderFleet(summariseFleet(reports, failed, linkFrom), format);
  for (const { file, format } of files) writeAtomically(file, render(format, dirname(file)));
  if (files.length === 0) print(render('markdown', '.'));
}
