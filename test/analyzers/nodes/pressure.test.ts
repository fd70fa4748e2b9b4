import { nodePressure } from '../../../analyzers/nodes/pressure.ts';
import { describeAnalyzer } from '../../support/analyzer-tester.ts';
import { condition, deployment, pod } from '../../support/objects.ts';
import { created, evicted, nodeWith, on } from '../../support/pod-states.ts';

const disk = (holds) =>
  nodeWith(
    'worker-1',
    condition('Ready', true),
    condition('DiskPressure', holds, { message: 'kubelet has disk pressure' }),
  );
const web = deployment('shop/web', [evicted('The node was low on resource: ephemeral-storage.'), on('worker-2')], {
  spec: { replicas: 1 },
}).all;

describeAnalyzer(nodePressure, {
  fires: {
    'an old eviction that was not for the node': {
      given: [
        disk(true),
        pod('wiki/app', evicted('Usage of EmptyDir volume "tmp" exceeds the limit "1Gi".', '3d'), created('3d')),
      ],
      root: 'Node worker-1',
    },
    'a full disk and its evictions': {
      given: [disk(true), web],
      root: 'Node worker-1',
      cause: 'nodes/disk-pressure',
      affects: ['Pod shop/web-7d9c8b6f5d-x2k4b'],
    },
  },
  quiet: { 'pressure that has passed': { given: [disk(false), web] } },
});
