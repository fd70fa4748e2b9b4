import { Kinds } from '../../src/kube/kinds.ts';
import { groupOf } from '../../src/kube/names.ts';
import { ago, object, terminating } from './objects.ts';

/** An object's entry in `status.resources`. */
export const entry = ({ apiVersion, kind, metadata: { name, namespace } }, fields = {}) => ({
  group: groupOf(apiVersion) || undefined,
  kind,
  name,
  namespace,
  status: 'Synced',
  ...fields,
});

/** Synced and Healthy, deploying to its own cluster. */
export const application = (name, resources = [], ...changes) =>
  object(
    Kinds.Application,
    `argocd/${name}`,
    {
      spec: {
        project: 'default',
        destination: { server: 'https://kubernetes.default.svc', namespace: 'shop' },
        source: { repoURL: 'https://git.example.com/gitops.git', path: name },
      },
      status: {
        sync: { status: 'Synced', revision: 'abc' },
        health: { status: 'Healthy' },
        reconciledAt: ago('1m'),
        operationState: { phase: 'Succeeded', syncResult: { revision: 'abc' } },
        resources,
      },
    },
    ...changes,
  );

export const cascading = terminating('2h', 'resources-finalizer.argocd.argoproj.io');

export const withError = (type, message, since = '1h') => ({
  status: { sync: { status: 'Unknown' }, conditions: [{ type, message, lastTransitionTime: ago(since) }] },
});

export const failedSync = (message, resources = []) => ({
  status: { sync: { status: 'OutOfSync' }, operationState: { phase: 'Failed', message, syncResult: { resources } } },
});
