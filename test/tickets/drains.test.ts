import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { nameOf } from '../../src/contract/index.ts';
import { analyzeFiles } from '../support/diagnose.ts';

async function incidentsOf(name) {
  const text = readFileSync(new URL(`../fixtures/tickets/${name}.txt`, import.meta.url), 'utf8');
  return (await analyzeFiles({ 'ticket.txt': text })).report.incidents;
}

const rootsOf = (incidents) => incidents.map(({ roots }) => nameOf(roots[0]));

describe('tickets about drains and updates', () => {
  it('does not offer the force file again when the drain that it started is blocked', async () => {
    const incidents = await incidentsOf('drift-then-force-file');
    expect(rootsOf(incidents).sort()).toEqual(['Node w-1', 'PodDisruptionBudget vault/vault']);
    for (const { affected, fix } of incidents) {
      expect(affected.map(nameOf)).toContain('MachineConfigPool worker');
      expect(JSON.stringify(fix)).not.toContain('daemon-force');
    }
  });

  it('follows a refused upgrade to a paused pool, though no operator was collected', async () => {
    const incidents = await incidentsOf('paused-pool-blocks-upgrade');
    expect(rootsOf(incidents)).toEqual(['MachineConfigPool worker']);
    expect(incidents[0].affected.map(nameOf)).toContain('ClusterVersion version');
  });

  it('blames the node that was left cordoned, and not those whose own drains are blocked', async () => {
    const incidents = await incidentsOf('three-drains');
    const waiting = incidents.filter(({ affected }) => affected.map(nameOf).includes('Node db-b'));
    expect(incidents).toHaveLength(3);
    expect(rootsOf(waiting)).toEqual(['Node db-a']);
  });

  it("folds a virtual machine's failed migrations into the drain that they hold up", async () => {
    const incidents = await incidentsOf('migrations-keep-failing');
    expect(rootsOf(incidents)).toEqual(['VirtualMachineInstance vms/erp-db']);
    expect(incidents[0].chain.at(-1).statement).toContain('3 failed migrations');
  });
});
