// Preloaded into the CLI: tells on descriptor 3 of every socket, program, written file and read file.
const modules = (name) => process.getBuiltinModule(name);
const [fs, seen] = [modules('fs'), []];

function watch(owner, names, describe) {
  for (const name of names) {
    const original = owner[name];
    owner[name] = function (...args) {
      seen.push(describe(...args));
      return original.apply(this, args);
    };
  }
}

const opening = (path, flags) => [/[wa+]/.test(String(flags)) ? 'write' : 'read', String(path)];
watch(modules('net').Socket.prototype, ['connect'], () => ['socket']);
watch(modules('net').Server.prototype, ['listen'], () => ['socket']);
watch(modules('dgram'), ['createSocket'], () => ['socket']);
watch(modules('child_process').ChildProcess.prototype, ['spawn'], ({ args }) => [
  'program',
  args.slice(0, 2).join(' '),
]);
watch(modules('child_process'), ['spawnSync', 'execSync', 'execFileSync'], (file) => ['program', file]);
watch(fs, ['open', 'openSync'], opening);
watch(fs.promises, ['open'], opening);
watch(fs, ['readFile', 'readFileSync'], (path) => ['read', String(path)]);
watch(fs.promises, ['readFile'], (path) => ['read', String(path)]);
const writers = ['writeFile', 'appendFile', 'mkdir', 'mkdtemp', 'rename', 'rm', 'unlink'];
watch(fs, [...writers, ...writers.map((name) => `${name}Sync`)], (path) => [
  typeof path === 'number' ? 'descriptor' : 'write',
  String(path),
]);
watch(fs.promises, writers, (path) => ['write', String(path)]);

process.on('exit', () => fs.writeSync(3, JSON.stringify(seen)));
