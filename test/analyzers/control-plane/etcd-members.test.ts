import { etcdMembers } from '../../../analyzers/control-plane/etcd-members.ts';
import { describeAnalyzer } from '../../support/analyzer-tester.ts';
import { node } from '../../support/objects.ts';
import { etcdOutput, operator } from '../../support/platform.ts';
import { silentNode } from '../../support/pod-states.ts';

const url = (index) => `https://10.0.0.${index}:2379`;
const health = (...members) => [
  node('worker-1'),
  etcdOutput('endpoint_health', [
    ...members.map((isWell, index) => ({ endpoint: url(index), health: isWell })),
    { endpoint: 'unixs://10.0.0.0:0', health: false },
  ]),
  etcdOutput('member_list', {
    members: members.map((_, index) => ({ name: `master-${index}`, clientURLs: [url(index)] })),
  }),
];

describeAnalyzer(etcdMembers, {
  fires: {
    'a member on a silent node': {
      given: [
        health(true, true, false),
        silentNode('master-2'),
        operator('etcd', { degraded: 'EtcdMembersDegraded: 2 of 3 members are available, master-2 is unhealthy' }),
      ],
      root: 'Node master-2',
      affects: ['ClusterOperator etcd'],
      avoid: 'Do not reboot or drain another',
    },
    'no quorum': {
      given: health(true, false, false),
      root: 'Pod openshift-etcd/etcd-master-1',
      severity: 'critical',
      confidence: 'unresolved',
    },
    'one member during a rollout': {
      given: [health(true, true, false), operator('etcd', { progressing: true })],
      note: 'control-plane/etcd-restarting',
    },
  },
  quiet: { 'healthy members beside a placeholder endpoint': { given: health(true, true, true) } },
});
