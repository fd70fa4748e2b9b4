import { basename } from 'node:path';
import { readCapture, type CaptureOptions } from '../../capture.ts';
import { nameOf, type Cluster, type Log } from '../../contract/index.ts';
import { namesOfInputs } from '../../distinct-names.ts';
import type { SourceFile } from '../../documents/index.ts';
import { DEFAULT_LIMITS, InputError, type Input, type InputVisitor } from '../../input/index.ts';
import { isMerged, writtenBy } from '../../views/journals.ts';
import { chooseCluster, explainAbsence } from '../find.ts';
import { isFolder, overriding, placeOf, skim } from '../skim.ts';
import { chooseLogs, skimForLogs, type LogChoice } from './choose.ts';
import { HeldOutput } from './held-output.ts';
import { LogPrinter, type Label, type LineFilter } from './printer.ts';

export interface LogQuery extends LogChoice, Pick<LineFilter, 'matches' | 'context' | 'tail' | 'redactor'> {
  /** Milliseconds before the capture. */
  readonly since?: number;
  /** Milliseconds since the epoch. */
  readonly sinceTime?: number;
}

/**
 * Text that collectors keep beside objects and logs. It is a list of what is safe, since other such files hold keys
 * that no redactor can recognise: a node's files on disk, say, or what `ceph auth list` prints.
 */
const SIDE_FILE = new RegExp(
  `(?:^|/)(?:${[
    'ingress_controllers/[^/]+/[^/]+/haproxy\\.config',
    'nodes/[^/]+/(?:ethtool_\\w+|lscpu|lspci|proc_cmdline|sysinfo\\.log)',
    'network_logs/(?:cluster_scale|ovn_kubernetes_top_pods)',
    'api_priority_and_fairness/\\w+',
    'monitoring/.*\\.stderr',
    '(?:must-)?gather\\.logs',
  ].join('|')})$`,
);

const logKey = (source: SourceFile, firstLine: number) => `${source.input}:${firstLine}:${source.path}`;

type Print = (text: string) => void;

/** Streams the chosen logs to `print`. No log is ever held, so choosing by pod or time takes a pass of its own first. */
export async function printLogs(inputs: readonly Input[], query: LogQuery, options: CaptureOptions, print: Print) {
  const { target, cluster, namespace, container, unit, selector, previous, since } = query;
  const isChoosy = [target, cluster, namespace, container, unit, selector, previous, since].some(
    (value) => value !== undefined,
  );
  const output = query.redactor && new HeldOutput(query.redactor, print);
  try {
    await (isChoosy ? printChosen : searchAll)(inputs, query, options, output?.write ?? print);
  } finally {
    output?.flush();
  }
}

function filterOf({ matches, context, tail, redactor, sinceTime }: LogQuery, { limits }: CaptureOptions): LineFilter {
  const maxLineLength = limits?.maxLineBytes ?? DEFAULT_LIMITS.maxLineBytes;
  return { matches, context, tail, redactor, since: sinceTime, maxLineLength };
}

/** As grep does it. With several inputs, a path starts with the name of its own. */
function placeLabel(inputs: readonly Input[], index: number, path: string): Label {
  const input = inputs.length > 1 ? (namesOfInputs(inputs)[index] ?? '') : path;
  const file = basename(input) === basename(path) ? input : `${input}/${path}`;
  return (line, isContext) => (isContext ? `${file}-${line}-` : `${file}:${line}:`);
}

async function searchAll(inputs: readonly Input[], query: LogQuery, options: CaptureOptions, print: Print) {
  const filter = filterOf(query, options);
  const printerFor = (input: number, path: string, firstLine: number) =>
    new LogPrinter(filter, firstLine, placeLabel(inputs, input, path), print);
  // Most side files have no times to go by.
  const isSideFile = (path: string) => query.sinceTime === undefined && SIDE_FILE.test(path);
  await readCapture(inputs, {
    ...options,
    onLog: ({ source, firstLine }) => printerFor(source.input, source.path, firstLine),
    intercept: (visitor, input) =>
      overriding(visitor, {
        ignores: (path) => !isSideFile(path) && visitor.ignores(path),
        async file(file) {
          if (!isSideFile(file.path)) return visitor.file(file);
          const printer = printerFor(input, file.path, 1);
          for await (const chunk of file.chunks()) printer.write(chunk);
          printer.end();
        },
      }),
  });
}

async function printChosen(inputs: readonly Input[], query: LogQuery, options: CaptureOptions, print: Print) {
  const isSearch = query.matches !== undefined;
  const { clusters } = await skim(inputs, options, skimForLogs(query, isSearch));
  const cluster = chooseCluster(clusters, query.cluster);
  const filter = { ...filterOf(query, options), since: startOf(cluster, query) };
  const { logs, node } = chooseLogs(cluster, query, isSearch);
  const chosen = new Map(logs.map((log) => [logKey(log.record.source, log.record.scanned.firstLine), log]));

  let linesOfNode = logs.every(isMerged) ? 0 : Infinity;
  const counting = (test: (line: string) => boolean) => (line: string) => test(line) && ++linesOfNode > 0;
  await readCapture(inputs, {
    ...options,
    intercept: skippingAllBut(new Set(logs.map(({ file }) => file)), inputs),
    onLog({ source, firstLine }) {
      const log = chosen.get(logKey(source, firstLine));
      if (!log) return undefined;
      const belongs = node && isMerged(log) ? counting(writtenBy(cluster, node)) : undefined;
      const prefix = logs.length > 1 ? `[${labelOf(log)}] ` : '';
      const label = isSearch ? placeLabel(inputs, source.input, source.path) : () => prefix;
      return new LogPrinter({ ...filter, belongs }, firstLine, label, print);
    },
  });
  if (node && linesOfNode === 0)
    throw new InputError(
      cluster.get(node)
        ? `The journals that were collected hold no line of ${nameOf(node)}.`
        : explainAbsence(cluster, node),
    );
}

function startOf({ now }: Cluster, { since, sinceTime }: LogQuery): number | undefined {
  if (since === undefined) return sinceTime;
  if (!now) throw new InputError('The input shows no capture time for --since to count from.');
  return now.time - since;
}

/** A log that its path gives away needs no other file. Any other may be understood only with those beside it. */
function skippingAllBut(paths: ReadonlySet<string>, inputs: readonly Input[]) {
  const standAlone = inputs.every(isFolder) && [...paths].every((path) => placeOf(path) && !path.includes('!/'));
  const isNeedless = (path: string) => !paths.has(path) && (standAlone || placeOf(path) !== undefined);
  return (visitor: InputVisitor) =>
    overriding(visitor, { ignores: (path) => isNeedless(path) || visitor.ignores(path) });
}

function labelOf({ origin: { pod, container, unit }, file }: Log): string {
  return pod ? ['pod', pod, container].filter(Boolean).join('/') : (unit ?? file);
}
