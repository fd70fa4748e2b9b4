import { readCapture } from '../capture.ts';
import type { Analyzer, Cluster } from '../contract/index.ts';
import { warningsOn } from '../coverage.ts';
import { chooseCluster } from '../explore/find.ts';
import type { Redactor } from '../redact/index.ts';
import { limitsFrom, MASK_NOTHING, redactorFrom } from './flags.ts';
import { withProgress } from './progress.ts';
import { warn } from './streams.ts';

export interface LookFlags {
  readonly cluster?: string;
  readonly namespace?: string;
  readonly redact?: string[] | boolean;
}

/** Reads an input for a command that looks at one cluster. There is no redactor after `--no-redact`. */
export async function openCluster(
  input: string,
  flags: LookFlags,
  analyzers: readonly Analyzer[] = [],
): Promise<{ cluster: Cluster; redactor: Redactor | undefined }> {
  const redactor = await redactorFrom(flags);
  const options = { analyzers, redactor: redactor ?? MASK_NOTHING, limits: limitsFrom(flags) };
  const capture = await withProgress((onProgress) => readCapture([input], { ...options, onProgress }));
  for (const warning of warningsOn(capture)) warn(warning);
  for (const { file, reason } of capture.skipped.filter(({ category }) => category === 'damaged').slice(0, 3))
    warn(`${file}: ${reason}`);
  return { cluster: chooseCluster(capture.clusters, flags.cluster), redactor };
}
