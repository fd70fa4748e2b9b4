import { isRecord, type Part } from '../documents/index.ts';
import type { InputFile } from '../input/index.ts';
import type { Format, Outcome } from './format.ts';
import type { Intake } from './intake.ts';
import { observe, recordListing } from './objects.ts';

const POD_LOG =
  /(?:^|\/)namespaces\/([^/]+)\/pods\/([^/]+)\/([^/]+)\/[^/]+\/logs\/(?:(current|previous)(?:\.insecure)?\.log(?:\.gz)?|rotated\/[^/]+)$/;
const OBJECTS = /(?:^|\/)(?:namespaces\/([^/]+)|cluster-scoped-resources)\/(?!.*\/namespaces\/.*\/)(.+)\.yaml$/;
const GO_TIME = /^(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)(?:\.\d+)? ([+-]\d\d)(\d\d)/gm;

/** `oc adm inspect`, and so the core of every must-gather. */
export const inspect: Format = {
  name: 'oc adm inspect',
  open: (intake) => ({
    read(file) {
      const name = file.path.slice(file.path.lastIndexOf('/') + 1);
      if (name === 'event-filter.html') return 'ignored';
      if (name === 'timestamp') return readTimestamp(intake, file);
      if (/^aggregated-discovery-apis?\.yaml$/.test(name)) return readDiscovery(intake, file);

      const [, namespace, pod, container, run] = POD_LOG.exec(file.path) ?? [];
      if (pod) {
        const origin = {
          type: 'container',
          namespace,
          pod,
          container,
          previous: run === 'previous',
          rotated: !run,
        } as const;
        return intake.readLog(file, origin).then(() => 'read');
      }
      const [, scope, rest] = OBJECTS.exec(file.path) ?? [];
      return rest === undefined ? undefined : readObjects(intake, file, scope, rest.split('/'));
    },
  }),
};

function readTimestamp(intake: Intake, { path, head }: InputFile): Outcome | undefined {
  const times = [...head.toString().matchAll(GO_TIME)].map(([, date, time, hours, minutes]) =>
    Date.parse(`${date ?? ''}T${time ?? ''}${hours ?? ''}:${minutes ?? ''}`),
  );
  intake.recordsFor(path).stamps.push(...times.filter(Number.isFinite));
  return times.length > 0 ? 'read' : undefined;
}

async function readObjects(
  intake: Intake,
  file: InputFile,
  namespace: string | undefined,
  path: string[],
): Promise<Outcome> {
  const records = intake.recordsFor(file.path);
  const [folder = '', plural = ''] = path;
  const group = folder === 'core' ? '' : folder;
  let found = false;
  for (const part of intake.split(file.path, await file.whole())) {
    const { objects, kind, isWholeList } = observe(intake, part);
    found ||= objects.length > 0 || isWholeList;
    if (!isWholeList || path.length !== 2 || namespace === 'all') continue;
    records.deferred.push((kinds) => {
      const listed = kind ?? kinds.ofPlural(group, plural);
      if (listed) recordListing(records, part, listed, namespace);
    });
  }
  return found ? 'read' : 'unrecognised';
}

async function readDiscovery(intake: Intake, file: InputFile): Promise<Outcome> {
  const [part] = intake.split(file.path, await file.whole());
  if (part?.type !== 'list' || !part.intact) return 'unrecognised';
  const isCore = file.path.endsWith('-api.yaml');
  intake.recordsFor(file.path).discovery.push({
    kinds: servedKinds(part),
    covers: (group) => (group === '') === isCore,
    evidence: { cite: () => part.opening.cite([]) },
  });
  return 'read';
}

function servedKinds({ items }: Part & { type: 'list' }) {
  const recordsIn = (value: unknown) => (Array.isArray(value) ? value.filter(isRecord) : []);
  return items.flatMap((item) =>
    recordsIn(item.root.child('versions')?.value)
      .flatMap((version) => recordsIn(version.resources))
      .map(({ resource, responseKind, scope, shortNames }) => ({
        group: item.peek('metadata', 'name') ?? '',
        kind: String(isRecord(responseKind) ? responseKind.kind : resource),
        plural: String(resource),
        namespaced: scope === 'Namespaced',
        shortNames: Array.isArray(shortNames) ? shortNames.map(String) : [],
      })),
  );
}
