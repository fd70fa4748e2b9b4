import { buildCluster, type ClusterModel } from '../cluster/index.ts';
import { groupBy, type InputCoverage } from '../contract/index.ts';
import { nameOfInput, readInput, type Input, type InputFile, type ReadOptions } from '../input/index.ts';
import { clusterInfo } from './cluster-info.ts';
import type { Format } from './format.ts';
import { inspect } from './inspect.ts';
import { Intake, type Reading } from './intake.ts';
import { looseFormats } from './loose/index.ts';

export type { LogSink, OpenedLog, Reading } from './intake.ts';

/** The first format that takes a file reads it. */
const FORMATS: readonly Format[] = [inspect, clusterInfo, ...looseFormats];

export interface Captured {
  /** Empty when no input holds cluster data. */
  readonly clusters: readonly ClusterModel[];
  readonly inputs: readonly InputCoverage[];
}

/** Reads the inputs in one pass each, and gives one model for every cluster that they tell of. */
export async function readClusters(
  inputs: readonly Input[],
  reading: Reading,
  options: ReadOptions,
): Promise<Captured> {
  const intakes: Intake[] = [];
  const coverage: InputCoverage[] = [];
  for (const [index, input] of inputs.entries()) {
    const intake = new Intake(index, reading);
    coverage.push(await readOne(input, intake, options));
    intakes.push(intake);
  }
  const byName = groupBy(
    intakes.flatMap((intake) => [...intake.clusters]),
    ([name]) => name,
  );
  const clusters = [...byName].map(([name, parts]) =>
    buildCluster(
      name || 'cluster',
      parts.map(([, records]) => records),
    ),
  );
  return { clusters: clusters.filter((cluster) => cluster.kinds().length + cluster.logs.length > 0), inputs: coverage };
}

async function readOne(input: Input, intake: Intake, options: ReadOptions): Promise<InputCoverage> {
  const readers = FORMATS.map((format) => ({ format, reader: format.open(intake) }));
  const formats = new Set<string>();
  const coverage = { files: 0, filesRead: 0, truncated: false };

  async function file(file: InputFile) {
    coverage.files++;
    for (const { format, reader } of readers) {
      const outcome = await reader.read(file);
      if (outcome === undefined) continue;
      if (outcome === 'unrecognised') break;
      if (outcome === 'read') {
        coverage.filesRead++;
        formats.add(format.name);
      }
      return;
    }
    intake.skip(file.path, 'unrecognised', 'It holds no objects, logs or terminal output that could be recognised.');
  }
  function damage(path: string, reason: string, truncated = false) {
    coverage.truncated ||= truncated;
    intake.skip(path, 'damaged', reason);
  }

  const bytes = await readInput(input, { file, damage }, options);
  for (const { reader } of readers) reader.finish?.();
  return { name: nameOfInput(input), formats: [...formats].sort(), ...coverage, bytes };
}
