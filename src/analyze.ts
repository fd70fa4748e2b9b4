import { analyzers } from '../analyzers/index.ts';
import { readCapture, type Capture, type CaptureOptions } from './capture.ts';
import type { Analyzer, Report } from './contract/index.ts';
import { coverageOf, isUnderstood } from './coverage.ts';
import { diagnose, type Diagnosis } from './engine/index.ts';
import type { Input } from './input/index.ts';
import { createRedactor } from './redact/index.ts';
import { buildReport } from './report/index.ts';

export type AnalyzeOptions = Omit<CaptureOptions, 'analyzers' | 'redactor'>;

/** A report with what it was made from, for commands that look further. */
export interface Analysis {
  readonly capture: Capture;
  readonly diagnoses: readonly Diagnosis[];
  readonly report: Report;
}

export async function runAnalysis(
  inputs: readonly Input[],
  options: AnalyzeOptions = {},
  checks: readonly Analyzer[] = analyzers,
): Promise<Analysis> {
  const redactor = createRedactor();
  const capture = await readCapture(inputs, { ...options, analyzers: checks, redactor });
  const diagnoses = capture.clusters.map((cluster) => diagnose(cluster, checks));
  const coverage = coverageOf(capture, diagnoses);
  return {
    capture,
    diagnoses,
    report: buildReport(diagnoses, coverage, isUnderstood(capture.clusters, coverage), redactor),
  };
}

/** Diagnoses the clusters in the inputs. Rejects with an `InputError` if they hold no cluster data. */
export async function analyze(inputs: Input | readonly Input[], options: AnalyzeOptions = {}): Promise<Report> {
  return (await runAnalysis([inputs].flat(), options)).report;
}
