import {
  because,
  defineAnalyzer,
  focusOn,
  groupBy,
  isKind,
  isSame,
  problem,
  ref,
  type Cluster,
  type ObjectRef,
} from '../../src/contract/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { complaintsAsCaller } from '../../src/views/call-failures.ts';
import { complaintSignatures } from '../../src/views/complaints.ts';
import { isFailing } from '../../src/views/health.ts';
import { isServiceDown } from '../../src/views/services.ts';
import { view } from '../../src/views/view.ts';

const FAILED_REQUEST =
  /https?:\/\/([a-z0-9][a-z0-9.-]{0,252})[^\s"]{0,400}\\?"?:? (?:EOF|dial tcp|context deadline|net\/http|x509|tls: |read tcp|returns .503)/;

export const routeCallers = defineAnalyzer({
  id: 'network/route-callers',
  summary: "A pod fails because it calls one of the cluster's own Routes, and the router or the backend is down.",
  description:
    "Matches the URL in a failing pod's error to a Route or to the routers' domain. This is how the console's pods " +
    'fail when login is down. Quiet while router and backend are well.',
  signatures: complaintSignatures,

  explain: {
    *any(failing, cluster) {
      if (!isKind(failing.object, Kinds.Pod) || failing.object.namespace?.startsWith('openshift-ingress')) return;
      for (const complaint of complaintsAsCaller(cluster, failing)) {
        const [words, host] = FAILED_REQUEST.exec(complaint.text) ?? [];
        const broken = host ? brokenOnTheWayTo(cluster, host) : undefined;
        if (!words || !broken || isSame(broken, failing.object)) continue;
        yield because(failing, problem(broken, 'failing'), {
          statement: `gets no good answer from ${host ?? ''}`,
          evidence: [focusOn(complaint, words)],
          confidence: 'likely',
          rank: 'product',
        });
        return;
      }
    },
  },
});

const routesByHost = view((cluster) => groupBy(cluster.list(Kinds.Route), (route) => route.at('spec.host').string()));

function brokenOnTheWayTo(cluster: Cluster, host: string): ObjectRef | undefined {
  const [route] = routesByHost(cluster).get(host) ?? [];
  const domain = cluster.get(ref(Kinds.IngressConfig, 'cluster'))?.at('spec.domain').string();
  if (!route && !(domain ? host.endsWith(`.${domain}`) : host.includes('.apps.'))) return undefined;
  const backend = route?.at('spec.to.name').string();
  const service = backend ? ref(Kinds.Service, backend, route?.namespace) : undefined;
  if (service && isServiceDown(cluster, service)) return service;
  return [
    ref(Kinds.IngressController, 'default', 'openshift-ingress-operator'),
    ref(Kinds.ClusterOperator, 'ingress'),
    ref(Kinds.Deployment, 'router-default', 'openshift-ingress'),
    ...(host.startsWith('oauth-openshift.') ? [ref(Kinds.ClusterOperator, 'authentication')] : []),
  ].find((part) => isFailing(cluster, part));
}
