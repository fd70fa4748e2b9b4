import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { basename, resolve } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { scratch } from '../support/cli.ts';

const SAMPLE = 'samples/hosted-cluster-deletion.tar.xz';
const { version } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
const TARBALL = `gatherlens-${version}.tgz`;
const NOBODY = '65534';

/** Cutting off the network and changing user need root. CI sets this, so that it cannot pass without. */
const ISOLATE = process.env.GATHERLENS_REQUIRE_ISOLATION === '1';
const isolation = ISOLATE
  ? ['unshare', '--net', 'setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups']
  : [];

/** A bastion: an empty folder with the artefact alone, a read-only input, and no HOME. */
function bastion(artefact) {
  const path = scratch({ [`in/${basename(SAMPLE)}`]: fs.readFileSync(SAMPLE) });
  fs.mkdirSync(path('work'));
  fs.copyFileSync(`release/${artefact}`, path('work', artefact));
  fs.chmodSync(path(), 0o755);
  fs.chmodSync(path('work'), 0o777);
  fs.chmodSync(path('in', basename(SAMPLE)), 0o444);

  /** `searchPath` is empty unless the artefact needs Node. */
  function run(command, searchPath = '', wrapper = []) {
    const [program, ...args] = [...isolation, ...wrapper, 'env', '-i', `PATH=${searchPath}`, ...command];
    const { status, stdout, stderr } = spawnSync(program, args, { cwd: path('work'), encoding: 'utf8' });
    expect({ status, stderr: status === 0 ? '' : stderr }).toEqual({ status: 0, stderr: '' });
    return stdout;
  }
  function expectDiagnosis(command, searchPath?) {
    run([...command, path('in', basename(SAMPLE)), '-o', 'report.html'], searchPath);
    expect(fs.readFileSync(path('work/report.html'), 'utf8')).toContain('AWSCluster');
  }
  return { path, run, expectDiagnosis, input: path('in', basename(SAMPLE)) };
}

const WITH_NODE = `${resolve(process.execPath, '..')}:/usr/bin:/bin`;

beforeAll(() => void execFileSync('npm', ['run', 'release']), 600_000);

describe(`each artefact works alone${ISOLATE ? ', without a network or root' : ''}`, () => {
  it('the JavaScript file', () => bastion('gatherlens.cjs').expectDiagnosis([process.execPath, 'gatherlens.cjs']));

  it('the executable, also in a batch', () => {
    const { run, expectDiagnosis, input } = bastion('gatherlens');
    expectDiagnosis(['./gatherlens']);
    expect(run(['./gatherlens', 'batch', input, '--out', 'reports'])).toContain('1 analysed');
  });

  it.each(['kubectl', 'oc'])('the executable, linked as a plug-in of %s', (client) => {
    const { path, run, expectDiagnosis } = bastion('gatherlens');
    fs.symlinkSync('gatherlens', path('work', `${client}-gatherlens`));
    expectDiagnosis([`${client}-gatherlens`], path('work'));
    expect(run([`${client}-gatherlens`, '--help'], path('work'))).toContain(`Usage: ${client} gatherlens`);
  });

  it('the npm tarball, from an empty cache, as a command and as a typed library', () => {
    const { path, run, expectDiagnosis, input } = bastion(TARBALL);
    run(['npm', 'install', '--offline', '--prefix=.', '--cache=empty-cache', `./${TARBALL}`], WITH_NODE);
    expectDiagnosis(['node_modules/.bin/gatherlens'], WITH_NODE);

    const program = `import { analyze, render } from 'gatherlens';
      const report = await analyze(${JSON.stringify(input)});
      console.log(report.incidents[0]?.roots[0]?.kind, render(report, 'markdown').length > 0);`;
    fs.writeFileSync(path('work/use.mjs'), program);
    expect(run([process.execPath, 'use.mjs'])).toBe('AWSCluster true\n');

    fs.writeFileSync(path('work/use.mts'), `${program}\n// @ts-expect-error\nrender(report, 'pdf');`);
    const check = [
      resolve('node_modules/typescript/bin/tsc'),
      '--noEmit',
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2022',
      'use.mts',
    ];
    expect(spawnSync(process.execPath, check, { cwd: path('work'), encoding: 'utf8' })).toMatchObject({
      status: 0,
      stdout: '',
    });
  });
});

it('installs from a git URL', () => {
  const path = scratch({ 'package.json': '{}' });
  execFileSync('npm', ['install', '--no-audit', `git+file://${resolve('.')}`], { cwd: path(), stdio: 'pipe' });
  expect(execFileSync(path('node_modules/.bin/gatherlens'), [SAMPLE], { encoding: 'utf8' })).toContain('AWSCluster');
}, 600_000);

it('installs globally what npm packs from a git URL', () => {
  const path = scratch();
  const npm = (...args) => execFileSync('npm', [...args, '--silent'], { cwd: path(), encoding: 'utf8' }).trim();
  npm('install', '--global', '--prefix', path(), `./${npm('pack', `git+file://${resolve('.')}`)}`);
  expect(execFileSync(path('bin/gatherlens'), [SAMPLE], { encoding: 'utf8' })).toContain('AWSCluster');
}, 600_000);

it.runIf(ISOLATE)('makes no system call that docs/security.md rules out', () => {
  const { path, run, input } = bastion('gatherlens');
  const strace = ['strace', '-f', '-qq', '-o', path('work/calls'), '-e', 'trace=%network,%file'];
  run(['KUBECONFIG=/kubeconfig', './gatherlens', input, '-o', 'report.html', '--anonymize'], '', strace);
  const calls = fs.readFileSync(path('work/calls'), 'utf8').split('execve("./gatherlens"')[1].split('\n').slice(1);
  const matching = (pattern) => calls.filter((call) => pattern.test(call));
  expect(matching(/ (socket|connect|bind|execve)\(|kubeconfig|\.kube/)).toEqual([]);
  const writes = matching(/O_WRONLY|O_RDWR|O_CREAT| (mkdir|rename|unlink|symlink|link)(at2?)?\(/);
  expect(writes).not.toEqual([]);
  expect(writes.filter((call) => !call.includes('report.html'))).toEqual([]);
});

it('has a sum for every file, and a notice for every component of the bill of materials', () => {
  const sums = fs
    .readFileSync('release/SHA256SUMS', 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split('  '));
  expect([...sums.map(([, file]) => file), 'SHA256SUMS'].sort()).toEqual(fs.readdirSync('release').sort());
  for (const [sum, file] of sums)
    expect(
      createHash('sha256')
        .update(fs.readFileSync(`release/${file}`))
        .digest('hex'),
    ).toBe(sum);

  const { bomFormat, components } = JSON.parse(fs.readFileSync('release/gatherlens.cdx.json', 'utf8'));
  const notices = fs.readFileSync('release/THIRD-PARTY-NOTICES.txt', 'utf8');
  expect(bomFormat).toBe('CycloneDX');
  expect(components.map(({ name }) => name)).toEqual(expect.arrayContaining(['js-yaml', 'xz-decompress', 'node']));
  for (const { name, version } of components) expect(notices).toContain(`${name} ${version} (`);
});
