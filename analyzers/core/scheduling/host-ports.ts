import { isDefined, isKind, isSame, nameOf } from '../../../src/contract/index.ts';
import { Kinds } from '../../../src/kube/kinds.ts';
import { hostPortsOf, portConflictsOn } from '../../../src/views/fit/resources.ts';
import { workloadOf } from '../../../src/views/owners.ts';
import { nodeNameOf } from '../../../src/views/pods.ts';
import { changeTemplate } from '../../advice/workloads.ts';
import { ADD_NODES, type Judge } from './judge.ts';
import { perSurvey } from './rejection.ts';

/** The pods that hold one of its ports, and which of them the first one holds. */
const conflictsOf = perSurvey(({ cluster, pod }) => {
  const nodes = new Set(cluster.list(Kinds.Pod).map(nodeNameOf).filter(isDefined));
  const conflicts = [...nodes].flatMap((node) => portConflictsOn(cluster, pod, node));
  const index = conflicts[0] ? hostPortsOf(pod).indexOf(conflicts[0].port) : 0;
  return { holders: conflicts.map(({ holder }) => holder), index };
});

export const hostPorts: Judge = (rejection) => {
  const { cluster, pod } = rejection;
  const { holders, index } = conflictsOf(rejection);
  const port = hostPortsOf(pod)[index]?.key('hostPort');
  const own = workloadOf(cluster, pod);
  const rival = holders.find((holder) => !isSame(workloadOf(cluster, holder), own));
  const taker = rival ? `by ${nameOf(workloadOf(cluster, rival))}` : 'on every node that it could run on';
  const title = `its host port ${port ? `${String(port.number())} ` : ''}is taken ${taker}`;
  // One pod to a node is all that a DaemonSet runs, so more nodes or fewer replicas are no answer.
  const fix =
    rival || isKind(own, Kinds.DaemonSet)
      ? changeTemplate(cluster, pod, 'Unless what holds the port can go, move to another port or to other nodes')
      : [
          ADD_NODES,
          ...changeTemplate(cluster, pod, 'Or run no more replicas than such nodes, and roll out without a surge,'),
        ];
  return { id: 'host-port-taken', title, statement: title, evidence: [port], fix };
};
