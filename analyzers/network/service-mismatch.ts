import {
  because,
  cause,
  defineAnalyzer,
  isKind,
  isSame,
  kubectl,
  listed,
  nameOf,
  objectKey,
  problem,
  qualifiedName,
  readOnly,
  reversible,
  symptom,
  type Advice,
  type Cause,
  type Cluster,
  type KubeObject,
} from '../../src/contract/index.ts';
import { MINUTE } from '../../src/kube/durations.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { formatSelector } from '../../src/kube/selectors.ts';
import { callFailuresOf } from '../../src/views/call-failures.ts';
import { workloadOf } from '../../src/views/owners.ts';
import { containersOf, isReady } from '../../src/views/pods.ts';
import { selectorAt, selects } from '../../src/views/selectors.ts';
import { backendsOf, endpointsOf, isServiceDown, namesakesOf, serviceAt } from '../../src/views/services.ts';
import { view } from '../../src/views/view.ts';
import { backUp } from '../advice/change.ts';
import { collectKinds } from '../advice/collect.ts';

const GRACE = 2 * MINUTE;

export const serviceMismatch = defineAnalyzer({
  id: 'network/service-mismatch',
  summary: "A Service's selector or target port matches nothing, although its pods run.",
  description:
    'Compares the selector with the labels of ready pods, and target ports with the ports that they declare. Idle ' +
    'Services are common, so one is raised only if it narrowly misses pods that no other Service selects, or names a ' +
    'port that they lack. A numeric port need not be declared, so it only explains a failure seen elsewhere.',

  *run(cluster) {
    for (const service of cluster.list(Kinds.Service)) {
      if (service.at('metadata.creationTimestamp').isYoungerThan(GRACE)) continue;
      if (service.at('metadata.ownerReferences').exists || !isPlainlyWrong(cluster, service)) continue;
      yield symptom(problem(service, 'failing'), {
        title: `Service ${qualifiedName(service)} has no endpoints`,
        severity: 'major',
        statement: 'has no ready endpoint',
        evidence: [endpointsOf(cluster, service)?.evidence ?? service],
      });
    }
  },

  explain: {
    *any(failing, cluster) {
      for (const { error, evidence } of callFailuresOf(cluster, failing, 'unreachable')) {
        const called = error.how === 'refused' ? serviceAt(cluster, error.host, failing.object.namespace) : undefined;
        const service = called && cluster.get(called);
        if (!service || strayPorts(cluster, service).length === 0) continue;
        const details = { statement: `cannot reach ${nameOf(service)}`, evidence: [evidence] };
        yield because(failing, problem(service, 'failing'), { ...details, confidence: 'likely' });
        return;
      }
    },

    *failing({ object, detail }, cluster) {
      const service = isKind(object, Kinds.Service) && !detail ? cluster.get(object) : undefined;
      const mismatch =
        service && (wrongSelector(cluster, service) ?? wrongPort(cluster, service) ?? unselected(cluster, service));
      if (mismatch) yield mismatch;
    },
  },
});

const servedPods = view(
  (cluster) => new Set(cluster.list(Kinds.Service).flatMap((one) => backendsOf(cluster, one).pods.map(objectKey))),
);

function isPlainlyWrong(cluster: Cluster, service: KubeObject): boolean {
  if (unselected(cluster, service)) return true;
  const strays = strayPorts(cluster, service);
  if (strays.length > 0)
    return (
      strays.length === service.at('spec.ports').items().length &&
      strays.every((port) => port.string() !== undefined) &&
      !endpointsOf(cluster, service)?.ready
    );
  const meant = selectsNothing(cluster, service) ? podMeantBy(cluster, service) : undefined;
  return meant !== undefined && !servedPods(cluster).has(objectKey(meant));
}

function selectsNothing(cluster: Cluster, service: KubeObject): boolean {
  const { workloads, isGuess } = backendsOf(cluster, service);
  return (
    workloads.length === 0 && !isGuess && service.at('spec.selector').exists && isServiceDown(cluster, service) === true
  );
}

/** A ready pod of the Service's namesake, or else one whose labels differ only in spelling. */
function podMeantBy(cluster: Cluster, service: KubeObject): KubeObject | undefined {
  const ready = cluster.list(Kinds.Pod, service.namespace).filter(isReady);
  const namesakes = namesakesOf(cluster, service).filter(({ name }) => !service.name.endsWith(`${name}-metrics`));
  const wanted = (selectorAt(service.at('spec.selector')) ?? []).map(({ values }) => bare(values.join()));
  const hasValues = (pod: KubeObject) => {
    const values = Object.values(pod.at('metadata.labels').stringMap() ?? {}).map(bare);
    return wanted.every((value) => values.includes(value));
  };
  return ready.find((pod) => namesakes.some((one) => isSame(one, workloadOf(cluster, pod)))) ?? ready.find(hasValues);
}

const bare = (value: string) => value.toLowerCase().replace(/[^a-z0-9]/g, '');

const editSteps = (service: KubeObject, change: string): Advice[] => [
  backUp(service),
  reversible(change, kubectl('edit', service)),
  readOnly(
    'Check that the Service lists addresses and ports.',
    kubectl('get', 'endpointslices', '-n', service.namespace ?? '', '-l', `kubernetes.io/service-name=${service.name}`),
  ),
];

function wrongSelector(cluster: Cluster, service: KubeObject): Cause | undefined {
  if (!selectsNothing(cluster, service)) return undefined;
  const selector = selectorAt(service.at('spec.selector')) ?? [];
  const meant = podMeantBy(cluster, service);
  const failing = problem(service, 'failing');
  if (!meant) {
    if (!cluster.listing(Kinds.Pod, service.namespace)) return undefined;
    return cause(failing, {
      id: 'network/selector-matches-nothing',
      title: `no pod or workload stands behind ${nameOf(service)}`,
      statement: `selects ${formatSelector(selector)}, which no pod has`,
      evidence: [service.at('spec.selector')],
      confidence: 'likely',
      fix: editSteps(service, 'Deploy the workload that this Service is for again, or correct the selector.'),
    });
  }
  const unmet = selector.filter((requirement) => !selects([requirement], meant));
  const actual = unmet.map(({ key }) => {
    const value = meant.label(key).string();
    return value === undefined ? `no label ${key}` : `${key}=${value}`;
  });
  const workload = nameOf(workloadOf(cluster, meant));
  return cause(failing, {
    id: 'network/selector-matches-nothing',
    title: `the selector of ${nameOf(service)} matches no pod`,
    statement: `selects ${formatSelector(unmet)}, but the pods of ${workload} have ${listed(actual)}`,
    evidence: [service.at('spec.selector'), meant.at('metadata.labels')],
    fix: editSteps(service, `Make spec.selector match the labels of the pods of ${workload}.`),
    avoid: [reversible('Do not relabel the running pods: their controller would disown or replace them.')],
  });
}

/** For tables, which show neither labels nor ports: the Service's namesake is ready, and yet it has no endpoints. */
function unselected(cluster: Cluster, service: KubeObject): Cause | undefined {
  const { pods, isGuess } = backendsOf(cluster, service);
  const endpoints = isGuess ? endpointsOf(cluster, service) : undefined;
  const pod = pods.find(isReady);
  if (!pod || endpoints?.ready !== 0) return undefined;
  return cause(problem(service, 'failing'), {
    id: 'network/selector-matches-nothing',
    title: `the selector of ${nameOf(service)} seems to match no pod`,
    statement: `has no endpoints although pod ${pod.name} is ready`,
    evidence: [endpoints.evidence, pod],
    confidence: 'likely',
    fix: editSteps(service, "Make spec.selector match the pods' labels, and a named targetPort one of their ports."),
    collect: [collectKinds(cluster, [Kinds.Service, Kinds.Pod], service.namespace, 'Compare selector and labels.')],
  });
}

const declaredPorts = (pod: KubeObject) => containersOf(pod).flatMap(({ spec }) => spec.key('ports').items());

/** The target ports that no ready pod declares. */
function strayPorts(cluster: Cluster, service: KubeObject) {
  const { pods, isGuess } = backendsOf(cluster, service);
  const ready = pods.filter(isReady);
  if (isGuess || ready.length === 0 || !ready.every((pod) => pod.at('spec.containers').complete)) return [];
  const declared = new Set(
    ready.flatMap(declaredPorts).flatMap((port) => [port.key('name').value, port.key('containerPort').value]),
  );
  return service
    .at('spec.ports')
    .items()
    .map((port) => port.key('targetPort'))
    .filter((target) => target.exists && !declared.has(target.value) && (declared.size > 0 || target.string()));
}

function wrongPort(cluster: Cluster, service: KubeObject): Cause | undefined {
  const strays = strayPorts(cluster, service);
  const stray = strays.find((port) => port.string()) ?? strays[0];
  const pod = backendsOf(cluster, service).pods.find(isReady);
  if (!stray || !pod) return undefined;
  const ports = declaredPorts(pod);
  const offered = ports.map((port) => [port.key('containerPort').number(), port.key('name').string()].join(' ').trim());
  return cause(problem(service, 'failing'), {
    id: 'network/target-port-matches-nothing',
    title: `${nameOf(service)} forwards to a port that its pods do not have`,
    statement: `forwards to port ${String(stray.value)}, but its pods declare ${listed(offered) || 'no port'}`,
    evidence: [stray, ports[0] ?? pod],
    confidence: stray.string() ? 'proven' : 'likely',
    fix: editSteps(service, 'Set targetPort to the port that the container listens on.'),
  });
}
