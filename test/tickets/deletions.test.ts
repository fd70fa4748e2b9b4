import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { nameOf } from '../../src/contract/index.ts';
import { analyzeFiles } from '../support/diagnose.ts';

describe('tickets about deletions, hosted clusters and Calico', () => {
  it.each([
    ['calico-never-starts', 'Installation default', 'calico/invalid-installation', 'Node w1'],
    [
      'termination-protection',
      'AWSMachine clusters-lab/lab-a-k2x9p',
      'deletion/clean-up-fails',
      'HostedCluster clusters/lab',
    ],
    [
      'operator-went-with-namespace',
      'EngineImage longhorn-system/ei-1',
      'deletion/controller-gone',
      'Node longhorn-system/w1',
    ],
  ])('%s is one incident, at %s', async (name, root, cause, symptom) => {
    const text = readFileSync(new URL(`../fixtures/tickets/${name}.txt`, import.meta.url), 'utf8');
    const { incidents } = (await analyzeFiles({ 'ticket.txt': text })).report;
    expect(incidents.map((incident) => [nameOf(incident.roots[0]), incident.cause])).toEqual([[root, cause]]);
    expect(incidents[0].affected.map(nameOf)).toContain(symptom);
  });
});
