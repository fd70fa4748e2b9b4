import { cause, listed, nameOf, problem, type Cause, type Cluster, type KubeObject } from '../../src/contract/index.ts';
import { containersOf, isReady } from '../../src/views/pods.ts';
import { backendsOf } from '../../src/views/services.ts';
import { editSteps } from './wrong-selector.ts';

const declaredPorts = (pod: KubeObject) => containersOf(pod).flatMap(({ spec }) => spec.key('ports').items());

/** The target ports that no ready pod declares. */
export function strayPorts(cluster: Cluster, service: KubeObject) {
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

export function wrongPort(cluster: Cluster, service: KubeObject): Cause | undefined {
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
