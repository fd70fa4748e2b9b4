import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { nameOf } from '../../src/contract/index.ts';
import { analyzeFiles } from '../support/diagnose.ts';

it.each([
  ['deep-stack-trace.txt', 'rbac/rule-missing', 'Role ops/discovery'],
  ['kubectl-in-a-job.txt', 'rbac/rule-missing', 'Role ops/cleanup'],
  ['default-account.txt', 'rbac/wrong-account', 'Deployment ops/sidecar'],
  ['pipeline-account.txt', 'rbac/rule-missing', 'Role prod/deployer'],
])('%s is one incident, %s at %s', async (name, cause, root) => {
  const { report } = await analyzeFiles({ [name]: readFileSync(`test/fixtures/denials/${name}`, 'utf8') });
  expect(report.incidents.map((one) => [one.cause, nameOf(one.roots[0]), one.confidence])).toEqual([
    [cause, root, 'likely'],
  ]);
});
