import type { LogRecord, Observation } from '../../cluster/index.ts';
import { groupBy, isKind, type LogOrigin } from '../../contract/index.ts';
import { Kinds } from '../../kube/kinds.ts';
import { readContainerLog, readLog } from './logs.ts';
import type { Format } from '../format.ts';
import { folderOf, type Intake } from '../intake.ts';
import { collector, rootsOf, route } from './layout.ts';

/** The dump's copy of itself. */
export const INNER_COPY = /(?:^|\/)hypershift-dump\.tar(?:\.gz)?$/;

/** How the name of a Deployment's, a StatefulSet's or a DaemonSet's pod ends. Generated parts have no vowels. */
const POD_ENDINGS = [/^(.+?-[^\Waeiouy]{6,10}-[^\Waeiouy]{5})-(.+)$/, /^(.+?-(?:\d{1,3}|[^\Waeiouy]{5}))-(.+)$/];

const layout = collector('hypershift dump cluster', (intake) => ({
  routes: [
    route('namespaces/<namespace>/core/pods/logs/<stem=[^/]+?><previous=-previous>?.log(.gz)?', (found) => {
      const { file, namespace, stem, previous } = found;
      return readContainerLog(intake, file, { namespace, ...guessNames(stem), previous: previous !== '' });
    }),
    route('worker.nodes.log', ({ file }) => readLog(intake, file, { type: 'journal' })),
  ],
  finish() {
    for (const root of rootsOf(intake, layout)) resolveLogNames(intake, root);
  },
}));

/** What `hypershift dump cluster` adds to the inspect roots of the management cluster and its guest. */
export const hypershift: Format = {
  name: layout.name,
  open: (intake) => ({
    ...layout.open(intake),
    // Where the copy comes before what it copies, it is read and then set aside as any nested archive is.
    ignores: (path) => INNER_COPY.test(path) && (intake.sites.get(folderOf(path))?.collectors.size ?? 0) > 0,
  }),
};

function guessNames(stem: string): Pick<LogOrigin, 'pod' | 'container'> {
  const [, pod = stem, container] = POD_ENDINGS.map((ending) => ending.exec(stem)).find(Boolean) ?? [];
  return { pod, container };
}

/** A log is named `<pod>-<container>`, and both have dashes of their own. The pods settle it. */
function resolveLogNames(intake: Intake, root: string): void {
  const { observations, logs } = intake.siteAt(root).records;
  const pods = groupBy(
    observations.filter(({ object }) => isKind(object, Kinds.Pod)),
    ({ object }) => `${object.namespace ?? ''}/${object.name}`,
  );
  for (const [index, log] of logs.entries())
    if (log.source.path.includes('/core/pods/logs/')) logs[index] = resolved(log, pods);
}

function resolved(log: LogRecord, pods: ReadonlyMap<string, Observation[]>): LogRecord {
  const words = [log.origin.pod, log.origin.container].filter(Boolean).join('-').split('-');
  for (let length = words.length - 1; length > 0; length--) {
    const [pod, container] = [words.slice(0, length).join('-'), words.slice(length).join('-')];
    const [observation] = pods.get(`${log.origin.namespace ?? ''}/${pod}`) ?? [];
    if (observation && hasContainer(observation, container))
      return { ...log, origin: { ...log.origin, pod, container } };
  }
  return log;
}

function hasContainer({ shown }: Observation, name: string): boolean {
  return ['containers', 'initContainers'].some((key) => {
    const containers = shown.child('spec')?.child(key);
    return containers?.keys().some((index) => containers.child(index)?.child('name')?.value === name);
  });
}
