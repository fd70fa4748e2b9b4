import {
  deadEnd,
  defineAnalyzer,
  isKind,
  kubectl,
  readOnly,
  ref,
  type Cluster,
  type ObjectRef,
} from '../../src/contract/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { controlPlaneNamespaceOf, hostedClusterOfPool } from '../../src/views/hypershift.ts';
import { stuckInLog } from '../../src/views/logged-deletions.ts';
import { hostedClusterWaits, loggedStepOf } from '../../src/views/waits/hypershift.ts';
import { collectNamespace } from '../advice/collect.ts';

export const unseenStages = defineAnalyzer({
  id: 'hypershift/unseen',
  summary:
    "A hosted cluster's deletion shows only in the operator's log, or leads into a namespace that was not collected.",
  description:
    'Takes the stage from the wait that the operator still repeats at the end of its log, and asks for the control ' +
    "plane's namespace, whose name follows from the HostedCluster's.",
  signatures: [hostedClusterWaits],

  *run(cluster) {
    for (const match of cluster.matches(hostedClusterWaits))
      yield* stuckInLog(cluster, ref(Kinds.HostedCluster, match.captures.name ?? '', match.captures.namespace), match);
  },

  explain: {
    *'deletion-stuck'(stuck, cluster) {
      const namespace = namespaceBelow(cluster, stuck.object);
      if (!namespace || cluster.lookup(ref(Kinds.Namespace, namespace)).status === 'absent') return;
      if (cluster.listing(Kinds.CapiMachine, namespace) ?? cluster.list(Kinds.CapiMachine, namespace)[0]) return;
      const step = loggedStepOf(cluster, stuck.object);
      yield deadEnd(stuck, {
        id: 'hypershift/control-plane-not-collected',
        subject: namespace,
        rank: 'product',
        title: `the Cluster API objects of namespace ${namespace} were not collected`,
        statement: step ? `waits for the deletion of its ${step.captures.step ?? ''}` : 'waits for what lies below it',
        evidence: [step],
        collect: [
          readOnly(
            'Get the Cluster, the Machines, the infrastructure objects and the control plane. `get all` has none of them.',
            kubectl('get', 'cluster-api,hostedcontrolplanes', '-n', namespace, '-o', 'yaml'),
          ),
          collectNamespace(
            cluster,
            namespace,
            "Get the logs of capi-provider and cluster-api: machines' errors are not in the operator's.",
          ),
        ],
      });
    },
  },
});

/** Where the deletion of a HostedCluster or NodePool goes on. */
function namespaceBelow(cluster: Cluster, object: ObjectRef): string | undefined {
  const pool = isKind(object, Kinds.NodePool) ? cluster.get(object) : undefined;
  const hosted = pool ? hostedClusterOfPool(pool) : object;
  if (hosted && isKind(hosted, Kinds.HostedCluster)) return controlPlaneNamespaceOf(hosted);
  return isKind(object, Kinds.CapiCluster) && !cluster.get(object) ? object.namespace : undefined;
}
