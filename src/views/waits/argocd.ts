import { isKind, isSame, nameOf, uniqueBy, objectKey, type Cluster, type KubeObject } from '../../contract/index.ts';
import { Kinds } from '../../kube/kinds.ts';
import { CASCADE_FINALIZER, deploysHere, managedBy } from '../argocd.ts';
import { deletingObjects, isDeleting, mayHaveFinalizer } from '../deletions.ts';
import { view } from '../view.ts';
import { waitFor, type Wait } from './wait.ts';

const TRACKING = 'argocd.argoproj.io/tracking-id';

/** An ID that does not describe the object that carries it was copied there by a controller. */
const trackedDeletions = view((cluster) =>
  deletingObjects(cluster).flatMap((object) => {
    const evidence = object.annotation(TRACKING);
    const [instance = '', what] = evidence.string()?.split(':') ?? [];
    const isOwn = what === `${object.group}/${object.kind}` && evidence.string()?.endsWith(`/${object.name}`);
    return isOwn ? [{ instance, object, evidence }] : [];
  }),
);

/** Argo CD issues no more deletes while anything that it manages is terminating. It never deletes CRDs, nor waits for them. */
export function argoWaits(cluster: Cluster, application: KubeObject): Wait[] {
  if (!isKind(application, Kinds.Application) || !deploysHere(application)) return [];
  if (!mayHaveFinalizer(application, CASCADE_FINALIZER)) return [];

  const listed = managedBy(application).map(({ object, entry }) => {
    const message = entry.at('health.message');
    const isStated = message.string() === 'Pending deletion';
    return { object, isStated, evidence: isStated ? message : entry.key('name') };
  });
  const names = [application.name, `${application.namespace ?? ''}_${application.name}`];
  const tracked = trackedDeletions(cluster)
    .filter(({ instance }) => names.includes(instance))
    .map((one) => ({ ...one, isStated: false }));
  const pending = uniqueBy([...listed, ...tracked], ({ object }) => objectKey(object)).filter(
    ({ object, isStated }) => {
      const seen = cluster.get(object);
      return !isSame(object, application) && (isStated || (seen && isDeleting(seen)));
    },
  );
  const own = pending.filter(({ object }) => !isKind(object, Kinds.CustomResourceDefinition));
  // A terminating CRD still points at instances that the Application's status may not list.
  return (own.length > 0 ? own : pending).flatMap(({ object, isStated, evidence }) =>
    waitFor(cluster, object, {
      statement: `waits for ${nameOf(object)}, which it manages`,
      evidence: [evidence],
      rank: 'product',
      isStated,
    }),
  );
}
