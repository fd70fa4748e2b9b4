import { because, cause, defineAnalyzer, problem, readOnly, reversible } from '../../src/contract/index.ts';
import { faultsOf } from '../../src/views/operator-faults.ts';
import { verify } from '../advice/change.ts';
import { DEFAULT_ROUTER, findReport, operatorBehind, operatorNamed, reportsOf } from './operator-state.ts';

/** Causes outside the cluster, which only an operator's own words can show. */
const CAUSES = [
  {
    id: 'wildcard-dns',
    sign: /lookup [\w-]{1,63}\.apps\.[\w.-]{1,253}(?: on \S{1,60})?: no such host/,
    title: 'the wildcard DNS record for routes is missing',
    change: "Create the *.apps record, pointing at the routers' load balancer, in the DNS that the nodes use.",
    isAboutRoutes: true,
  },
  {
    id: 'routers-unreachable',
    sign: /https:\/\/[\w-]{1,63}\.apps\.\S{1,300}: (?:EOF|dial tcp \S{1,60} (?:connect: |i\/o timeout)|context deadline exceeded)/,
    title: 'requests to routes do not reach the routers',
    change: 'Check that the load balancer for *.apps leads to the nodes where the routers run now.',
    isGuess: true,
    isAboutRoutes: true,
  },
  {
    id: 'registry-without-storage',
    sign: /storage backend not configured/,
    only: 'image-registry',
    title: 'the image registry has no storage',
    change:
      'Set spec.storage in configs.imageregistry.operator.openshift.io/cluster, or set its managementState to Removed.',
  },
  {
    id: 'cloud-credentials',
    sign: /InvalidClientTokenId|AuthFailure|SignatureDoesNotMatch|AADSTS7000(?:215|222)|invalid_grant|Cannot complete login due to an incorrect user name/,
    title: "the platform turns down the cluster's credentials",
    change:
      "Renew the platform credentials in the cluster's root Secret in kube-system, with the permissions they had.",
  },
  {
    id: 'credentials-requests',
    sign: /credentials requests are failing to sync/,
    title: 'cloud credentials cannot be issued',
    change: 'Correct what the failing CredentialsRequests report: usually a root Secret that is gone or lacks rights.',
    isGuess: true,
  },
  {
    id: 'invalid-monitoring-config',
    sign: /the (?:Cluster|User Workload) Monitoring ConfigMap could not be parsed|error unmarshaling JSON|failed to parse data at key .{1,3}config\.yaml/,
    only: 'monitoring',
    title: 'its configuration cannot be parsed',
    change: 'Correct config.yaml in the ConfigMap that the message names.',
  },
  {
    id: 'internet-unreachable',
    sign: /(?:console|cloud|api\.access)\.redhat\.com\S{0,200}: .{0,200}?(?:no such host|i\/o timeout|connection refused|deadline exceeded)/,
    only: 'insights',
    title: 'it reports to Red Hat, which the cluster cannot reach',
    change: 'On a disconnected cluster, turn remote health reporting off. Otherwise open the firewall or proxy.',
  },
];

export const operatorCauses = defineAnalyzer({
  id: 'control-plane/operator-causes',
  summary: 'A ClusterOperator names a cause outside the cluster: DNS, a load balancer, credentials or storage.',
  description: 'Matches its messages against a table. Operators that report the same cause make one incident.',

  explain: {
    *failing(failing, cluster) {
      const operator = operatorBehind(failing, cluster);
      const reports = operator ? reportsOf(operator) : [];
      const ingress = operatorNamed(cluster, 'ingress');
      for (const { id, sign, only, title, change, isAboutRoutes, isGuess } of CAUSES) {
        const evidence = (only ?? failing.object.name) === failing.object.name && findReport(reports, sign);
        if (!evidence) continue;
        if (isAboutRoutes && ingress && faultsOf(ingress).length > 0) {
          const details = { statement: 'needs its route to answer', evidence: [evidence] };
          yield because(failing, problem(ingress === operator ? DEFAULT_ROUTER : ingress, 'failing'), details);
          return;
        }
        yield cause(failing, {
          id: `control-plane/${id}`,
          subject: id,
          title,
          statement: `reports that ${title}`,
          evidence: [evidence],
          confidence: isGuess ? 'likely' : 'proven',
          fix: [
            readOnly('Note the present setting, so that you can go back to it.'),
            reversible(change),
            verify(failing.object, 'the operator recovers'),
          ],
        });
        return;
      }
    },
  },
});
