import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { nameOf } from '../../src/contract/index.ts';
import { diagnose } from '../support/diagnose.ts';
import { file } from '../support/dump.ts';

it.each([
  {
    ticket: 'init-waits-for-database',
    root: 'PersistentVolumeClaim wiki/data-postgres-0',
    cause: 'storage/no-default-class',
    affects: ['Pod wiki/postgres-0', 'Deployment wiki/wiki'],
  },
  {
    ticket: 'export-refuses-two-pods',
    root: 'PersistentVolume media-nfs',
    cause: 'storage/export-refused',
    affects: ['Deployment media/plex', 'Deployment media/sonarr'],
  },
  {
    ticket: 'provisioner-not-authorized',
    root: 'PersistentVolumeClaim b/uploads',
    cause: 'storage/credentials',
    affects: ['Pod a/es-0', 'Deployment b/cms'],
  },
  {
    ticket: 'approver-crashes',
    root: 'Pod openshift-cluster-machine-approver/machine-approver-6c9f7d8b54-h2x9q',
    cause: 'pods/bad-configuration',
    affects: ['Machine openshift-machine-api/prod-x7k2p-worker-b-q9z7w', 'CertificateSigningRequest csr-4h4x4'],
  },
])('$ticket is one incident', async ({ ticket, root, cause, affects }) => {
  const text = readFileSync(new URL(`../fixtures/workloads/${ticket}.txt`, import.meta.url), 'utf8');
  const { incidents } = await diagnose(file('ticket.txt', text));
  expect(incidents.map((incident) => [nameOf(incident.roots[0]), incident.cause])).toEqual([[root, cause]]);
  expect(incidents[0].affected.map(nameOf)).toEqual(expect.arrayContaining(affects));
});
