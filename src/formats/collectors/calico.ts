import type { KindResolver } from '../../cluster/index.ts';
import { readContainerLog } from './logs.ts';
import type { Format } from '../format.ts';
import { readObjects } from '../objects.ts';
import { collector, rootsOf, route, stampFromName } from './layout.ts';

const POD = 'nodes/<node>/<namespace=(?=[^/]*(?:calico|tigera))[^/]+>/<pod=[^/]+?>';
const FOLDER_NAME = /calico-diagnostics-(\d{4})(\d\d)(\d\d)_(\d\d)(\d\d)(\d\d)/g;

/** As `kubectl get` writes a list, perhaps after a warning. A manifest in a folder of this name does not start so. */
const GET_OUTPUT = /^apiVersion: v1\nitems:|^error: the server doesn't have/m;

/** `calicoctl cluster diags`. Each pod's `describe` text, which has the only events, is read as a loose file. */
export const calico: Format = collector('calicoctl cluster diags', (intake) => ({
  routes: [
    route(
      'cluster/(kubernetes|crd)/<resource>.yaml',
      ({ file, resource }) =>
        readObjects(intake, file, { claim: { kindByPath: (kinds: KindResolver) => kinds.resolve(resource) } }),
      GET_OUTPUT,
    ),
    route(`${POD}(.<container=[^/.]+>.previous)?.log`, ({ file, node, namespace, pod, container }) =>
      readContainerLog(intake, file, { node, namespace, pod, ...(container && { container, previous: true }) }),
    ),
  ],
  // The same objects again, as tables.
  ignored: ['cluster/(kubernetes|crd|calico-system|tigera-operator|third-party)/*.txt'],
  harmless: ['(cluster|nodes|links|tls)/**'],
  finish() {
    for (const root of rootsOf(intake, calico)) stampFromName(intake, root, FOLDER_NAME);
  },
}));
