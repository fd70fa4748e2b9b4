import { strandedPods } from '../../../analyzers/nodes/stranded.ts';
import { describeAnalyzer } from '../../support/analyzer-tester.ts';
import { log } from '../../support/dump.ts';
import { condition, crashing, deployment, pod, waiting } from '../../support/objects.ts';
import { nodeWith, silentNode, unready } from '../../support/pod-states.ts';

const noNetwork = nodeWith(
  'worker-1',
  condition('Ready', false, {
    message: 'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady',
  }),
);
const agent = pod('kube-system/cilium-x2k4b', crashing(), { spec: { hostNetwork: true } });

describeAnalyzer(strandedPods, {
  fires: {
    'everything on a silent node': {
      given: [
        silentNode('worker-1'),
        deployment('shop/web', [unready()]).all,
        pod('wiki/app', waiting('ContainerCreating')),
        pod('ops/stale'),
      ],
      root: 'Node worker-1',
      affects: ['Deployment shop/web', 'Pod wiki/app', 'Pod ops/stale'],
    },
    'a network plug-in behind the node': {
      given: [
        noNetwork,
        agent,
        log(agent, ['Error: unknown flag: --tunnel']),
        pod('shop/web', waiting('ContainerCreating')),
      ],
      root: 'Pod kube-system/cilium-x2k4b',
      affects: ['Node worker-1', 'Pod shop/web'],
    },
    'a wrong image stays a fault of its own': {
      given: [silentNode('worker-1'), pod('shop/web', waiting('InvalidImageName'))],
      root: 'Pod shop/web',
      incidents: 2,
    },
  },
  quiet: { 'a pod on another node': { given: [silentNode('worker-2'), pod('shop/web', unready())], incidents: 2 } },
});
