import { analyzers } from '../analyzers/index.ts';
import { readCapture, type Capture, type CaptureOptions } from './capture.ts';
import type { Analyzer, Report } from './contract/index.ts';
import { coverageOf, isUnderstood } from './coverage.ts';
import { diagnose, type Diagnosis } from './engine/index.ts';
import type { Input } from './input/index.ts';
import { createSiteRedactor, type AliasMap, type Redactor } from './redact/index.ts';
import { anonymizeReport, buildReport } from './report/index.ts';

export interface AnalyzeOptions extends Omit<CaptureOptions, 'analyzers' | 'redactor'> {
  /** RE2 patterns to mask besides credentials. */
  readonly redact?: readonly string[];
  /** Replace what identifies the site with aliases. Those of an earlier map are kept. */
  readonly anonymize?: boolean | AliasMap;
}

/** A report with what it was made from, for commands that look further. */
export interface Analysis {
  readonly capture: Capture;
  readonly diagnoses: readonly Diagnosis[];
  readonly report: Report;
  readonly redactor: Redactor;
  /** The key to the report, if it was anonymized. */
  readonly aliases?: AliasMap;
}

export async function runAnalysis(
  inputs: readonly Input[],
  options: AnalyzeOptions = {},
  checks: readonly Analyzer[] = analyzers,
): Promise<Analysis> {
  const redactor = await createSiteRedactor(options.redact);
  const capture = await readCapture(inputs, { ...options, analyzers: checks, redactor });
  const diagnoses = capture.clusters.map((cluster) => diagnose(cluster, checks));
  const coverage = coverageOf(capture, diagnoses);
  const report = buildReport(diagnoses, coverage, isUnderstood(capture.clusters, coverage), redactor);
  const { anonymize } = options;
  const anonymized = anonymize && anonymizeReport(report, capture.clusters, anonymize === true ? undefined : anonymize);
  return { capture, diagnoses, redactor, report, ...anonymized };
}

/** Diagnoses the clusters in the inputs. Rejects with an `InputError` if they hold no cluster data. */
export async function analyze(inputs: Input | readonly Input[], options: AnalyzeOptions = {}): Promise<Report> {
  return (await runAnalysis([inputs].flat(), options)).report;
}
