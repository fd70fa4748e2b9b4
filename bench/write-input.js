// node write-input.js <what> <size> <target> [unpacked dump]
// A process of its own: one that has grown is slow to start others, and its peak memory would count as theirs.
import { createWriteStream, writeFileSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { writeArchive } from './archive.js';
import { generateCluster, generatePendingPods } from './generate-cluster.js';
import { auditLog, podTable } from './generate-text.js';
import { withRepeatedLogs } from './repeat-logs.js';

const [what, amount, target, dump] = process.argv.slice(2);
const size = Number(amount);

const writers = {
  logs: () => writeArchive(target, withRepeatedLogs(dump, size * 1e9)),
  errors: () => writeArchive(target, withRepeatedLogs(dump, size * 1e9, { isDistinct: true })),
  audit: () => pipeline(auditLog(size * 1e9), createGzip(), createWriteStream(target)),
  table: () => writeFileSync(target, podTable(size)),
  cluster: () => writeArchive(target, generateCluster(size)),
  pending: () => writeArchive(target, generatePendingPods(size)),
};
await writers[what]();
