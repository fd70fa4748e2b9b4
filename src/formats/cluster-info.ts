import { countNewlines } from '../documents/index.ts';
import type { InputFile } from '../input/index.ts';
import type { Format, Outcome } from './format.ts';
import type { Intake } from './intake.ts';
import { observe, recordListing } from './objects.ts';

const LIST =
  /(?:^|\/)(?:nodes|([^/]+)\/(?:events|replication-controllers|services|daemonsets|deployments|replicasets|pods))\.(?:json|yaml)$/;
const LOG_BLOCK = /^==== START logs for container (\S+) of pod ([^/\s]+)\/(\S+) ====\r?\n/gm;

/** `kubectl cluster-info dump`. */
export const clusterInfo: Format = {
  name: 'kubectl cluster-info dump',
  open: (intake) => ({
    read(file) {
      if (file.head.toString('latin1', 0, 15) === '==== START logs') return readLogs(intake, file);
      const match = LIST.exec(file.path);
      const isTypedList = /"kind": "\w+List"/.test(file.head.toString('latin1', 0, 200));
      return match && isTypedList ? readList(intake, file, match[1]) : undefined;
    },
  }),
};

async function readList(intake: Intake, file: InputFile, namespace: string | undefined): Promise<Outcome> {
  for (const part of intake.split(file.path, await file.whole())) {
    const { kind, isWholeList } = observe(intake, part);
    if (kind && isWholeList) recordListing(intake.recordsFor(file.path), part, kind, namespace);
  }
  return 'read';
}

async function readLogs(intake: Intake, file: InputFile): Promise<Outcome> {
  const bytes = await file.whole();
  for (const { 0: marker, 1: container, 2: namespace, 3: pod, index } of bytes.toString('latin1').matchAll(LOG_BLOCK)) {
    const start = index + marker.length;
    const end = bytes.indexOf('==== END logs for container ', start);
    const scan = intake.reading.scanner.open(countNewlines(bytes, 0, start) + 1);
    const scanned = scan.write(bytes.subarray(start, end < 0 ? undefined : end)).end();
    const origin = { type: 'container', namespace, pod, container } as const;
    intake.recordsFor(file.path).logs.push({ source: intake.source(file.path), origin, scanned });
  }
  return 'read';
}
