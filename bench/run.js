// npm run bench -- [--only paste,archive,…] [--logs 2,8] [--rounds 5] [--keep folder] [must-gather]
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import glob from 'fast-glob';
import { interleave, median, time, timeNode } from './measure.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string' },
    logs: { type: 'string', default: '2' },
    rounds: { type: 'string', default: '5' },
    keep: { type: 'string' },
  },
});
const rounds = Number(values.rounds);
const [given] = positionals;
const scratch = mkdtempSync(join(tmpdir(), 'gatherlens-bench-'));
const inputs = values.keep ?? scratch;
const unpacked = join(scratch, 'unpacked');
const report = join(scratch, 'report.json');

const gatherlens =
  (...args) =>
  () =>
    timeNode('dist/gatherlens.cjs', ...args);
const analyse = (input) => gatherlens(input, '-o', report, '-o', join(scratch, 'report.html'));

/** Writing back what tar unpacked would otherwise slow whoever runs next. */
function unpack(archive, isKept = true) {
  rmSync(unpacked, { recursive: true, force: true });
  mkdirSync(unpacked);
  const result = time('tar', 'xf', archive, '-C', unpacked);
  if (!isKept) rmSync(unpacked, { recursive: true });
  execFileSync('sync');
  return result;
}

function generated(what, size, extension = 'tar.gz') {
  const target = join(inputs, `${what}-${size}.${extension}`);
  if (existsSync(target)) return target;
  if (given) unpack(given);
  mkdirSync(inputs, { recursive: true });
  execFileSync(process.execPath, [join(import.meta.dirname, 'write-input.js'), what, size, target, unpacked]);
  return target;
}

function print(input, yardstick, ours, theirs, compare = (a, b) => a / b, unit = '×') {
  const seconds = (runs) => `${median(runs.map((run) => run.seconds)).toFixed(2)} s`;
  const result = median(ours.map((run, index) => compare(run.seconds, theirs[index].seconds))).toFixed(2);
  const peak = Math.round(Math.max(...ours.map((run) => run.megabytes)));
  console.log(`| ${input} | ${seconds(ours)} | ${yardstick}: ${seconds(theirs)} | ${result}${unit} | ${peak} MB |`);
}

const againstTar = (name, archive) =>
  print(name, 'tar', ...interleave(rounds, analyse(archive), () => unpack(archive, false)));

const againstNode = (name, run) =>
  print(name, 'node -e 0', ...interleave(3 * rounds, run, () => timeNode('-e', '0')), (a, b) => a - b, ' s more');

/** Shows that the time was spent on a diagnosis. */
function lastFinding() {
  const { incidents } = JSON.parse(readFileSync(report, 'utf8'));
  const pods = incidents.flatMap(({ affected }) => affected).filter(({ kind }) => kind === 'Pod');
  return `incidents: ${incidents.length}, with ${pods.length} pods`;
}

function scaling(what, large, small, unit, extension) {
  const runs = [small, large].map((size) => analyse(generated(what, size, extension)));
  const [part, whole] = interleave(rounds, ...runs);
  print(`${large} ${unit}; ${lastFinding()}`, String(small), whole, part);
}

const needMustGather = {
  archive: () => againstTar(basename(given), given),
  logs() {
    for (const size of values.logs.split(',')) againstTar(`its logs repeated to ${size} GB`, generated('logs', size));
  },
  errors: () => againstTar('2 GB, in which all error lines differ', generated('errors', 2)),
  folder() {
    unpack(generated('logs', 2));
    // A log of middling size, since printing one takes as long as it is.
    const logs = glob.sync('**/pods/*/*/*/logs/current.log', { cwd: unpacked, stats: true });
    const sorted = logs.filter(({ stats }) => stats.size > 0).sort((a, b) => a.stats.size - b.stats.size);
    const [, namespace, pod] = /namespaces\/([^/]+)\/pods\/([^/]+)/.exec(sorted[sorted.length >> 1].path);
    againstNode('get nodes, on 2 GB as a folder', gatherlens('get', unpacked, 'nodes'));
    againstNode(`logs ${pod}, on the same`, gatherlens('logs', unpacked, pod, '-n', namespace));
  },
};

const benchmarks = {
  ...(given && needMustGather),
  audit() {
    const log = generated('audit', 2, 'log.gz');
    const runs = interleave(rounds, gatherlens('audit', log, '--top', 'user'), () => time('gzip', '-dc', log));
    print('audit --top user, on 2 GB', 'gzip -dc', ...runs);
  },
  table: () => scaling('table', 150_000, 15_000, 'pasted rows', 'txt'),
  pending: () => scaling('pending', 1000, 50, 'full nodes'),
  cluster: () => scaling('cluster', 500, 50, 'nodes, a zone of them lost'),
  paste: () => againstNode('samples/pasted-terminal.txt', gatherlens('samples/pasted-terminal.txt')),
};

try {
  const names = values.only?.split(',') ?? Object.keys(benchmarks);
  const unknown = names.find((name) => !(name in benchmarks));
  if (unknown) throw new Error(unknown in needMustGather ? `${unknown} needs a must-gather.` : `No row ${unknown}.`);
  console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}, medians of ${rounds} rounds\n`);
  console.log('| Input | Time | Against | Result | Peak memory |\n| --- | --- | --- | --- | --- |');
  for (const name of names) benchmarks[name]();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
