import {
  append,
  groupBy,
  isKind,
  ObjectMap,
  type Cluster,
  type Field,
  type KubeObject,
  type ObjectRef,
} from '../contract/index.ts';
import { Kinds } from '../kube/kinds.ts';
import type { Selector } from '../kube/selectors.ts';
import type { Truth } from '../kube/truth.ts';
import { conditionOf } from './conditions.ts';
import { ancestorsOf } from './owners.ts';
import { selects } from './selectors.ts';
import { view } from './view.ts';

export const nodeNameOf = (pod: KubeObject): string | undefined => pod.at('spec.nodeName').string();

export const isTerminating = (object: KubeObject): boolean => object.at('metadata.deletionTimestamp').exists;

export const isFinished = (pod: KubeObject): boolean =>
  ['Succeeded', 'Failed'].includes(pod.at('status.phase').string() ?? '');

export const isLive = (pod: KubeObject): boolean => !isFinished(pod) && !isTerminating(pod);

export function isReady(pod: KubeObject): Truth {
  const ready = conditionOf(pod, 'Ready');
  if (ready?.status !== undefined) return ready.holds === true;
  const phase = pod.at('status.phase').string();
  return phase === undefined || phase === 'Running' ? undefined : false;
}

export interface Container {
  /** A table row does not name its containers. */
  readonly name: string | undefined;
  readonly isInit: boolean;
  readonly spec: Field;
  readonly status: Field;
}

const nameIn = (item: Field) => item.key('name').string();

/** A field that is absent if the list is known to its end, and otherwise unknown. */
const beyond = (list: Field) => list.key('-');

class ReportedContainer implements Container {
  readonly name: string | undefined;

  constructor(
    private readonly pod: KubeObject,
    readonly isInit: boolean,
    readonly status: Field,
  ) {
    this.name = nameIn(status);
  }

  /** Only on demand: specs are the bulk of a pod, and a healthy one needs none of them parsed. */
  get spec(): Field {
    const specs = specsOf(this.pod, this.isInit);
    return specs.items().find((spec) => nameIn(spec) === this.name) ?? beyond(specs);
  }
}

const specsOf = (pod: KubeObject, isInit: boolean) => pod.at(isInit ? 'spec.initContainers' : 'spec.containers');

function readContainers(pod: KubeObject, isInit: boolean): Container[] {
  const statuses = pod.at(isInit ? 'status.initContainerStatuses' : 'status.containerStatuses');
  const reported = statuses.items().map((status) => new ReportedContainer(pod, isInit, status));
  if (reported.length > 0) return reported;
  return specsOf(pod, isInit)
    .items()
    .map((spec) => ({ name: nameIn(spec), isInit, spec, status: beyond(statuses) }));
}

/** Init containers first. */
export const containersOf = (pod: KubeObject): Container[] => [
  ...readContainers(pod, true),
  ...readContainers(pod, false),
];

const podsByNode = view((cluster) => groupBy(cluster.list(Kinds.Pod), nodeNameOf));

export const podsOn = (cluster: Cluster, node: string): readonly KubeObject[] => podsByNode(cluster).get(node) ?? [];

const podsByAncestor = view((cluster) => {
  const pods = new ObjectMap<KubeObject[]>();
  for (const pod of cluster.list(Kinds.Pod)) for (const owner of ancestorsOf(cluster, pod)) append(pods, owner, pod);
  return pods;
});

/** The pods that descend from an owner, however deep. A pod's are itself. */
export function podsOf(cluster: Cluster, owner: ObjectRef): readonly KubeObject[] {
  const itself = isKind(owner, Kinds.Pod) ? cluster.get(owner) : undefined;
  return itself ? [itself] : (podsByAncestor(cluster).get(owner) ?? []);
}

/** The pods that are known to match. */
export const podsSelectedBy = (cluster: Cluster, selector: Selector, namespace: string | undefined): KubeObject[] =>
  cluster.list(Kinds.Pod, namespace).filter((pod) => selects(selector, pod) === true);
