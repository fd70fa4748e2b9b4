import { readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startControlPlane } from './control-plane.ts';

const job = load(readFileSync('deploy/job.yaml', 'utf8'));
let api;

beforeAll(async () => {
  api = await startControlPlane();
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  await api.must('POST', '/api/v1/namespaces', { metadata: { name: 'triage', labels } });
}, 180_000);
afterAll(() => api?.stop());

it('is accepted by the API server with every field known and kept', async () => {
  expect(await api.must('POST', '/apis/batch/v1/namespaces/triage/jobs?fieldValidation=Strict', job)).toMatchObject(
    job,
  );
});

it('has a pod that the restricted security standard admits', async () => {
  const create = (spec) =>
    api.request('POST', '/api/v1/namespaces/triage/pods?dryRun=All', { metadata: { name: 'shard' }, spec });
  expect((await create(job.spec.template.spec)).status).toBe(201);
  expect((await create({ ...job.spec.template.spec, securityContext: {} })).status).toBe(403);
});
