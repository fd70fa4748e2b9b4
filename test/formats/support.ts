import { dump as toYaml } from 'js-yaml';
import { runAnalysis } from '../../src/analyze.ts';
import { ref } from '../../src/contract/index.ts';
import { groupOf } from '../../src/kube/names.ts';
import { ago } from '../support/objects.ts';

export const yaml = (value) =>
  toYaml(value, { sortKeys: true, noArrayIndent: true, noRefs: true, skipInvalid: true, lineWidth: -1 });
export const json = (value) => `${JSON.stringify(value, null, 4)}\n`;

/** As the API gives an item of a typed list. */
export const bare = (object) => ({ ...object, apiVersion: undefined, kind: undefined });

export const typedList = ({ group, kind }, ...items) => ({
  kind: `${kind}List`,
  apiVersion: group ? `${group}/v1` : 'v1',
  metadata: { resourceVersion: '9' },
  items: items.map(bare),
});

/** As `kubectl get` writes one. */
export const list = (...items) => ({ apiVersion: 'v1', items, kind: 'List', metadata: { resourceVersion: '' } });

export const stamp = (age = '0s') => `${ago(age).replace('T', ' ').replace('Z', '')}.5 +0000 UTC m=+0.1\n`;

export const under = (root, files) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${root}/${path}`, content]));

export const without = (files, ending) =>
  Object.fromEntries(Object.entries(files).filter(([path]) => !path.endsWith(ending)));

/** One file for each object, as `oc adm inspect` writes them. */
export function perObject(...objects) {
  return Object.fromEntries(
    objects.map((object) => {
      const { name, namespace } = object.metadata;
      const scope = namespace ? `namespaces/${namespace}` : 'cluster-scoped-resources';
      return [
        `${scope}/${groupOf(object.apiVersion) || 'core'}/${object.kind.toLowerCase()}s/${name}.yaml`,
        yaml(object),
      ];
    }),
  );
}

/** Reads inputs, each given as its files, without any analyzer. */
export async function read(...inputs) {
  const named = inputs.map((files, index) => ({ name: `input-${index}`, files }));
  const { capture, report } = await runAnalysis(named, {}, []);
  const [cluster] = capture.clusters;
  const refTo = (kind, path) => ref(kind, ...path.split('/').reverse());
  return {
    ...report.coverage,
    clusters: capture.clusters,
    cluster,
    get: (kind, path) => cluster.get(refTo(kind, path)),
    /** `present`, `unknown`, or how sure it is to be absent. */
    presence(kind, path) {
      const presence = cluster.lookup(refTo(kind, path));
      return presence.status === 'absent' ? presence.confidence : presence.status;
    },
    origins: cluster.logs.map(({ origin }) => origin),
    now: cluster.now?.known ? new Date(cluster.now.time).toISOString() : undefined,
  };
}
