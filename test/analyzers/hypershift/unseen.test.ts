import { unseenStages } from '../../../analyzers/hypershift/unseen.ts';
import { Kinds } from '../../../src/kube/kinds.ts';
import { describeAnalyzer } from '../../support/analyzer-tester.ts';
import { complete, log } from '../../support/dump.ts';
import { EVERYTHING, hostedCluster, hypershiftOperator, PLANE } from '../../support/hosted-cluster.ts';

const { all, pods } = hypershiftOperator();
const waits =
  '{"level":"info","msg":"Waiting for cluster deletion","HostedCluster":{"name":"blue","namespace":"fleet"},"clusterName":"blue-x7k2p"}';
const busy = Array(20).fill('{"level":"info","msg":"reconciling"}');
const { hosted, pool } = hostedCluster({ deleted: EVERYTHING });

describeAnalyzer(unseenStages, {
  fires: {
    'only the log': {
      given: [all, log(pods[0], [waits, waits, waits])],
      root: 'HostedCluster fleet/blue',
      confidence: 'unresolved',
      says: 'waits for the deletion of its cluster',
      collect: `get cluster-api,hostedcontrolplanes -n ${PLANE}`,
    },
    'only the upper objects': {
      given: [hosted, pool],
      root: 'NodePool fleet/workers',
      affects: ['HostedCluster fleet/blue'],
      collect: PLANE,
    },
    'the upper objects and the log': {
      given: [hosted, pool, all, log(pods[0], [waits])],
      root: 'NodePool fleet/workers',
      collect: PLANE,
    },
  },
  quiet: {
    'a wait that has just begun': { given: [all, log(pods[0], [...busy, waits, waits])] },
    'a wait that is over': { given: [all, log(pods[0], [waits, waits], { endedAgo: '3h' })] },
    'a cluster that is gone by now': { given: [all, log(pods[0], [waits, waits]), complete(Kinds.HostedCluster)] },
  },
});
