import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { ref } from '../../src/contract/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { evictionOf } from '../../src/views/budgets.ts';
import { clusterOf } from '../support/diagnose.ts';
import { complete } from '../support/dump.ts';
import { startControlPlane } from './control-plane.ts';

const SEED = 20_260_310;
const CASES = 600;
const AT_ONCE = 8;

const often = (usual, ...rare) =>
  fc.oneof({ weight: 4, arbitrary: fc.constant(usual) }, { weight: 1, arbitrary: fc.constantFrom(...rare) });
const [key, value] = [fc.constantFrom('app', 'tier'), fc.constantFrom('a', 'b')];
const count = fc.integer({ min: 0, max: 2 });

const requirement = fc.oneof(
  fc.record({ key, operator: fc.constantFrom('In', 'NotIn'), values: fc.uniqueArray(value, { minLength: 1 }) }),
  fc.record({ key, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
);
const selector = fc.oneof(
  fc.constantFrom(undefined, {}, {}),
  fc.record({ matchLabels: fc.dictionary(key, value, { maxKeys: 1 }) }),
  fc.record({ matchLabels: fc.dictionary(key, value, { maxKeys: 1 }), matchExpressions: fc.tuple(requirement) }),
);
const budget = fc.record({
  selector,
  policy: fc.constantFrom(undefined, 'IfHealthyBudget', 'AlwaysAllow'),
  isStale: often(false, true),
  status: fc.record({
    currentHealthy: count,
    desiredHealthy: count,
    expectedPods: count,
    disruptionsAllowed: fc.constantFrom(0, 0, 1),
  }),
});
const scenario = fc.record({
  labels: fc.dictionary(key, value),
  phase: often('Running', 'Pending', 'Succeeded', 'Failed', 'Unknown'),
  ready: fc.constantFrom('True', 'True', 'False', 'Unknown', undefined),
  isTerminating: often(false, true, false),
  budgets: fc.array(budget, { minLength: 1, maxLength: 3 }),
});

let api;
beforeAll(async () => void (api = await startControlPlane()), 180_000);
afterAll(() => api?.stop());

/** Sets a scenario up in a namespace of its own, and gives the objects as the API server holds them. */
async function stage({ labels, phase, ready, isTerminating, budgets }, namespace) {
  const pods = `/api/v1/namespaces/${namespace}/pods`;
  const pdbs = `/apis/policy/v1/namespaces/${namespace}/poddisruptionbudgets`;
  await api.must('POST', '/api/v1/namespaces', { metadata: { name: namespace } });
  await api.must('POST', pods, {
    metadata: { name: 'pod', labels, finalizers: ['example.com/keep'] },
    spec: { nodeName: 'node', containers: [{ name: 'app', image: 'app' }] },
  });
  const conditions = ready ? [{ type: 'Ready', status: ready }] : [];
  const running = await api.must('PATCH', `${pods}/pod/status`, { status: { phase, conditions } });
  const objects = [isTerminating ? await api.must('DELETE', `${pods}/pod`) : running];
  for (const [index, { selector, policy, isStale, status }] of budgets.entries()) {
    const spec = { minAvailable: 1, selector, unhealthyPodEvictionPolicy: policy };
    await api.must('POST', pdbs, { metadata: { name: `budget-${index}` }, spec });
    const observedGeneration = isStale ? 0 : 1;
    objects.push(
      await api.must('PATCH', `${pdbs}/budget-${index}/status`, { status: { ...status, observedGeneration } }),
    );
  }
  return objects;
}

async function askApiServer(namespace) {
  const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: 'pod' } };
  const { status, body } = await api.request(
    'POST',
    `/api/v1/namespaces/${namespace}/pods/pod/eviction?dryRun=All`,
    eviction,
  );
  if (status === 201) return 'allowed';
  if (body.message.includes('more than one PodDisruptionBudget')) return 'overlap';
  if (status !== 429) throw new Error(`Unexpected answer ${status}: ${body.message}`);
  const [{ message }] = body.details.causes;
  return `${message.includes('still being processed') ? 'stale' : 'exhausted'} ${/budget-\d/.exec(message)}`;
}

function askEvaluator(cluster, namespace) {
  const eviction = evictionOf(cluster, ref(Kinds.Pod, 'pod', namespace));
  const { outcome } = eviction;
  return outcome === 'stale' || outcome === 'exhausted' ? `${outcome} ${eviction.budgets[0].object.name}` : outcome;
}

it(`agrees with dry-run evictions on ${CASES} random cases`, { timeout: 600_000 }, async () => {
  const cases = fc
    .sample(scenario, { seed: SEED, numRuns: CASES })
    .map((given, index) => ({ given, namespace: `case-${index}` }));
  const results = [];
  const queue = cases.values();
  const work = async () => {
    for (const { given, namespace } of queue)
      results.push({ given, namespace, objects: await stage(given, namespace), real: await askApiServer(namespace) });
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));

  const cluster = await clusterOf(
    results.map(({ objects }) => objects),
    complete(Kinds.PodDisruptionBudget),
  );
  const answers = results.map(({ given, namespace, real }) => ({
    given,
    real,
    ours: askEvaluator(cluster, namespace),
  }));
  expect(answers).toHaveLength(CASES);
  expect(answers.filter(({ real, ours }) => real !== ours)).toEqual([]);
  for (const outcome of ['allowed', 'overlap', 'stale', 'exhausted'])
    expect(answers.filter(({ real }) => real.startsWith(outcome)).length, outcome).toBeGreaterThan(15);
});
