import type { KindResolver } from '../../cluster/index.ts';
import { isRecord, Nothing, type Shown } from '../../documents/index.ts';
import { readContainerLog, readLog } from './logs.ts';
import type { Format } from '../format.ts';
import { readObjects } from '../objects.ts';
import { collector, route } from './layout.ts';

const CREATED = /^bundlecreatedat: "?([\dT:.+-]{19,40}Z?)/im;

/** The bundles of Harvester and Longhorn. An empty listing leaves no file, and neither does an excluded kind. */
export const supportBundleKit: Format = collector('support-bundle-kit', (intake) => ({
  routes: [
    route('yamls/(cluster|namespaced/<namespace>)/(<group>/)?<version=v\\d\\w*>/<plural>.yaml', (found) => {
      const kindByPath = (kinds: KindResolver) => kinds.ofPlural(found.group, found.plural);
      // Secrets are left out, but for a few.
      const claim = found.plural === 'secrets' ? undefined : { namespace: found.namespace || undefined, kindByPath };
      return readObjects(intake, found.file, { claim, restore: withoutNulls });
    }),
    route(
      'logs/<namespace=[a-z0-9-]+>/<pod=[a-z0-9.-]+>/<container=[a-z0-9-]+>.log<previous=\\.1>?',
      ({ file, namespace, pod, container, previous }) =>
        readContainerLog(intake, file, { namespace, pod, container, previous: previous !== '' }),
      /^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+) |^unable to retrieve/,
    ),
    route('nodes/<node>.zip!/(*/)?logs/<unit>.log', ({ file, node, unit }) =>
      // Longhorn's run newest first, so the end of one says nothing about the present.
      readLog(intake, file, { type: 'journal', node, unit, rotated: true }),
    ),
    route(
      'metadata.yaml',
      ({ file }) => {
        const time = Date.parse(CREATED.exec(file.head.toString())?.[1] ?? '');
        if (Number.isFinite(time)) intake.recordsFor(file.path).stamps.push(time);
        return 'read';
      },
      /^bundle(?:name|version|createdat):/im,
    ),
    route('nodes/*.zip!/**', () => 'ignored'),
  ],
  ignored: ['bundleGenerationError.log'],
}));

const TIME = /Time(?:stamp)?$|At$/;

/** The collector writes `"null"` for every empty string and null. The text stays as it is, to be quoted. */
function withoutNulls(shown: Shown, key = ''): Shown {
  if (shown.shape === 'scalar' && shown.value === 'null' && TIME.test(key)) return new Nothing(shown);
  return {
    shape: shown.shape,
    get closed() {
      return shown.closed;
    },
    get complete() {
      return shown.complete;
    },
    get value() {
      return emptied(shown.value);
    },
    keys: () => shown.keys(),
    child(name) {
      const child = shown.child(name);
      return child && withoutNulls(child, name);
    },
    cite: (focus) => shown.cite(focus),
  };
}

function emptied(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(emptied);
  if (isRecord(value)) return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, emptied(child)]));
  return value === 'null' ? '' : value;
}
