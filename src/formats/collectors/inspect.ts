import type { KindResolver } from '../../cluster/index.ts';
import { readContainerLog } from './logs.ts';
import type { Format, Outcome } from '../format.ts';
import type { Intake } from '../intake.ts';
import { readObjects } from '../objects.ts';
import { readAggregatedDiscovery } from './discovery.ts';
import { recordWholeFolders } from './folders.ts';
import { collector, rootsOf, route, type Found } from './layout.ts';

const SCOPE = '(namespaces/<namespace>|cluster-scoped-resources)';
const GROUP = '<group=core|apps|batch|autoscaling|policy|extensions|[^/.]+\\.[^/]+>';
const LOGS = 'namespaces/<namespace>/pods/<pod>/*/<container>/logs';

const GO_TIME = /^(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)(?:\.\d+)? ([+-]\d\d)(\d\d)/m;

/** `oc adm inspect`, and so the core of every must-gather. */
export const inspect: Format = collector('oc adm inspect', (intake) => ({
  routes: [
    route(`${SCOPE}/${GROUP}/*/*.yaml`, ({ file }) => readObjects(intake, file)),
    route(`${LOGS}/<run=current|previous>(.insecure)?.log(.gz)?`, ({ file, namespace, pod, container, run }) =>
      readContainerLog(intake, file, { namespace, pod, container, previous: run === 'previous' }),
    ),
    route(`${LOGS}/rotated/*`, ({ file, namespace, pod, container }) =>
      readContainerLog(intake, file, { namespace, pod, container, rotated: true }),
    ),
    route(`${SCOPE}/${GROUP}/<plural=[^/.]+>.yaml`, ({ file, namespace, group, plural }) => {
      const kindByPath = (kinds: KindResolver) => kinds.ofPlural(group === 'core' ? '' : group, plural);
      // ODF files what it gets from all namespaces under `all`, by selector or not.
      const claim = namespace === 'all' ? undefined : { namespace: namespace || undefined, kindByPath };
      return readObjects(intake, file, { claim });
    }),
    route('namespaces/<namespace>/(\\1|pods/<pod>/\\2).yaml', ({ file }) => readObjects(intake, file)),
    route('timestamp', (found) => readTimestamp(intake, found), GO_TIME),
    route('aggregated-discovery-<endpoint=apis?>.yaml', ({ file, endpoint }) =>
      readAggregatedDiscovery(intake, file, endpoint === 'api'),
    ),
  ],
  ignored: ['event-filter.html', 'api_priority_and_fairness/(queues|priority_levels|requests)'],
  // Older clients also asked each container's own endpoints.
  harmless: ['namespaces/*/pods/*/*/*/(healthz/*|metrics.json|version.json)'],
  finish() {
    for (const root of rootsOf(intake, inspect)) recordWholeFolders(intake, root);
  },
}));

/** One line at the start of every run and one at its end, in Go's default form. */
function readTimestamp(intake: Intake, { file }: Found): Outcome {
  for (const line of file.head.toString().split('\n')) {
    const time = Date.parse(GO_TIME.exec(line)?.[0].replace(GO_TIME, '$1T$2$3:$4') ?? '');
    if (Number.isFinite(time)) intake.recordsFor(file.path).stamps.push(time);
  }
  return 'read';
}
