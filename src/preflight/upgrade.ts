import { counted, kubectl, listed, readOnly, type Cluster, type KubeObject } from '../contract/index.ts';
import { Kinds } from '../kube/kinds.ts';
import { parseVersion } from '../kube/versions.ts';
import { conditionOf } from '../views/conditions.ts';
import { staysOnNode } from '../views/drains.ts';
import { isBehind, isPaused, poolDegradedCondition } from '../views/machine-config.ts';
import { isCordoned, outageOf } from '../views/nodes.ts';
import { isFinished, nodeNameOf } from '../views/pods.ts';
import { allowedLag, apiVersionOf, isOpenShift, kubeletSkews } from '../views/upgrades.ts';
import { blocked, check, needAll, notChecked, warning, type Check, type Result } from './check.ts';
import { cephIsSound, unseenPods } from './drain.ts';
import { evictions } from './evictions.ts';

/** Kubernetes' own controllers watch every API that is served, and stop by themselves when one goes. */
const PASSIVE_USERS =
  /^system:(kube-controller-manager|serviceaccount:kube-system:(generic-garbage-collector|namespace-controller|resourcequota-controller)|serviceaccount:openshift-kube-storage-version-migrator:)/;

/** For an upgrade to the next minor version. */
export function checkUpgrade(cluster: Cluster): Check[] {
  const pods = cluster
    .list(Kinds.Pod)
    .filter((pod) => nodeNameOf(pod) && !isFinished(pod) && !staysOnNode(cluster, pod));
  const storage = cluster.list(Kinds.Pod).filter(({ name }) => name.startsWith('rook-ceph-osd-'));
  const cephNamespaces = new Set([...cluster.list(Kinds.CephCluster), ...storage].map(({ namespace }) => namespace));
  const run = (id: string, title: string, ...results: Iterable<Result>[]) =>
    check(
      cluster,
      `upgrade/${id}`,
      title,
      results.flatMap((some) => [...some]),
    );
  return [
    ...(isOpenShift(cluster) || cluster.cli === 'oc'
      ? [
          run('operators', 'The cluster and its operators are healthy and Upgradeable', operators(cluster)),
          run('pools', 'No pool is degraded, paused or behind', pools(cluster)),
        ]
      : []),
    run(
      'nodes',
      'Every node is in service, with a kubelet that the next version supports',
      nodes(cluster),
      kubelets(cluster),
    ),
    run('evictions', 'Every pod may be evicted', evictions(cluster, pods), unseenPods(cluster)),
    ...[...cephNamespaces].map((namespace) =>
      run('ceph', 'Ceph can do without one node at a time', cephIsSound(cluster, namespace)),
    ),
    run('removed-apis', 'No API that the next version removes is in use', removedApis(cluster)),
  ];
}

const BAD_CONDITIONS = [
  { type: 'Available', holds: false, statement: 'is not Available', judge: blocked },
  { type: 'Degraded', holds: true, statement: 'is Degraded', judge: blocked },
  { type: 'Failing', holds: true, statement: 'is Failing', judge: blocked },
  { type: 'Upgradeable', holds: false, statement: 'forbids an upgrade to the next minor version', judge: blocked },
  { type: 'Progressing', holds: true, statement: 'is still rolling out a change', judge: warning },
];

function* operators(cluster: Cluster): Iterable<Result> {
  const versions = cluster.list(Kinds.ClusterVersion);
  const objects = [...versions, ...cluster.list(Kinds.ClusterOperator)];
  for (const object of objects) {
    for (const { type, holds, statement, judge } of BAD_CONDITIONS) {
      const condition = conditionOf(object, type);
      if (condition?.holds === holds) yield judge(object, statement, condition);
    }
  }
  if (versions.length === 0) yield* needAll(cluster, Kinds.ClusterVersion, 'ClusterVersions');
  yield* needAll(cluster, Kinds.ClusterOperator, 'ClusterOperators');
  if (objects.some((object) => !object.at('status.conditions').closed))
    yield notChecked(
      'Tables do not show the Upgradeable condition.',
      readOnly('Get the conditions.', kubectl('get', 'clusterversions,clusteroperators', '-o', 'yaml')),
    );
}

function* pools(cluster: Cluster): Iterable<Result> {
  for (const pool of cluster.list(Kinds.MachineConfigPool)) {
    const degraded = poolDegradedCondition(pool);
    const paused = pool.at('spec.paused');
    if (degraded) yield blocked(pool, 'is degraded', degraded);
    else if (isPaused(pool))
      yield (pool.name === 'master' ? blocked : warning)(pool, 'is paused, so its nodes would not be updated', paused);
    else if (isBehind(pool)) yield warning(pool, 'has not finished its last update', conditionOf(pool, 'Updating'));
    else if (paused.unknown)
      yield notChecked(
        'Tables do not show whether a pool is paused.',
        readOnly('Get the pools.', kubectl('get', 'machineconfigpools', '-o', 'yaml')),
      );
  }
  yield* needAll(cluster, Kinds.MachineConfigPool, 'MachineConfigPools');
}

function* nodes(cluster: Cluster): Iterable<Result> {
  for (const node of cluster.list(Kinds.Node)) {
    const outage = outageOf(node);
    if (outage) yield blocked(node, 'is not Ready', outage);
    else if (isCordoned(node))
      yield warning(node, 'is cordoned, and counts as unavailable during the upgrade', node.at('spec.unschedulable'));
  }
  yield* needAll(cluster, Kinds.Node, 'nodes');
}

function* kubelets(cluster: Cluster): Iterable<Result> {
  const skews = kubeletSkews(cluster);
  for (const { node, kubelet, version, api, lag } of skews) {
    if (lag + 1 > allowedLag(cluster, api.version.minor + 1, version.minor))
      yield blocked(node, `would be ${counted(lag + 1, 'minor version')} behind the API server`, kubelet, api.evidence);
  }
  if (skews.length < cluster.list(Kinds.Node).length)
    yield notChecked(
      'The input does not show the versions of the API server and of every kubelet.',
      readOnly("Get the API server's version.", kubectl('version')),
    );
}

function* removedApis(cluster: Cluster): Iterable<Result> {
  const counts = cluster.list(Kinds.APIRequestCount);
  const minor = apiVersionOf(cluster)?.version.minor;
  if (!isOpenShift(cluster) && counts.length === 0) {
    const metrics = readOnly(
      'Look for apiserver_requested_deprecated_apis in the output.',
      kubectl('get', '--raw', '/metrics'),
    );
    yield notChecked('Only the metrics and the audit log of the API server show which APIs are called.', metrics);
    return;
  }
  for (const count of counts) {
    const [removal, requests] = [count.at('status.removedInRelease'), count.at('status.requestCount')];
    const removedIn = parseVersion(removal.string())?.minor;
    if (removedIn === undefined || requests.number() === 0 || (minor !== undefined && removedIn > minor + 1)) continue;
    const users = usersOf(count);
    const active = users.filter((user) => !PASSIVE_USERS.test(user));
    if (users.length > 0 && active.length === 0) continue;
    const statement = `is removed in ${removal.string() ?? ''}, and was called in the last day${active.length > 0 ? ` by ${listed(active)}` : ''}`;
    yield (minor === undefined ? warning : blocked)(count, statement, removal, requests);
  }
  yield* needAll(cluster, Kinds.APIRequestCount, 'APIRequestCounts');
}

function usersOf(count: KubeObject): string[] {
  const users = [count.at('status.currentHour'), ...count.at('status.last24h').items()]
    .flatMap((hour) => hour.key('byNode').items())
    .flatMap((node) => node.key('byUser').items())
    .flatMap((user) => user.key('username').string() ?? []);
  return [...new Set(users)];
}
