import type { KindResolver } from '../../cluster/index.ts';
import { readContainerLog, readLog } from './logs.ts';
import type { Format } from '../format.ts';
import { folderOf } from '../intake.ts';
import { acceptClaim } from '../objects.ts';
import { collector, route } from './layout.ts';

const NAME = '[a-z0-9.-]+';

/** The lists that are asked for over all namespaces and without a selector. */
const LIST = new RegExp(
  `^(${[
    'pods|events|nodes|namespaces|services|endpoints|configmaps|routes|persistentvolumes|persistentvolumeclaims',
    'clusteroperators|clusterversion|csr|apiservices|machineconfigs|machineconfigpools|subscriptions',
    'clusterserviceversions|roles|rolebindings|clusterrolebindings|deployments|daemonsets|replicasets|statefulsets',
  ].join('|')})\\.json(?:\\.gz)?$`,
);

/**
 * OpenShift CI's gather-extra. Its lists look like anybody's `oc get -o json` and are read as loose files; only the
 * files beside them show that they are complete.
 */
export const gatherExtra: Format = collector('OpenShift CI gather-extra', (intake) => {
  const withTables = new Set<string>();
  return {
    routes: [
      route(`pods/<namespace=${NAME}>_<pod=${NAME}>_<container=[a-z0-9-]+><previous=_previous>?.log(.gz)?`, (found) => {
        const { file, namespace, pod, container, previous } = found;
        return readContainerLog(intake, file, { namespace, pod, container, previous: previous !== '' });
      }),
      route('nodes/<node>/journal(.gz)?', ({ file, node }) => readLog(intake, file, { type: 'journal', node })),
      // The same objects again, as tables.
      route('oc_cmds/*', ({ root }) => {
        withTables.add(root);
        return 'ignored';
      }),
    ],
    ignored: ['openapi.json.gz', 'metrics/prometheus*.tar(.gz)?', 'nodes/*/(heap|audit(.gz)?)'],
    harmless: ['(metrics|network|tcpdump|junit|nodes)/**', '(openapi|releaseinfo).json', '*.html'],
    finish() {
      const roots = new Set(
        [...withTables].filter((root) => intake.wholeLists.some(({ path }) => path === `${root}clusteroperators.json`)),
      );
      for (const list of intake.wholeLists) {
        const root = folderOf(list.path);
        const [, resource] = (roots.has(root) && LIST.exec(list.path.slice(root.length))) || [];
        if (resource) acceptClaim(intake, list, { kindByPath: (kinds: KindResolver) => kinds.resolve(resource) });
      }
    },
  };
});
