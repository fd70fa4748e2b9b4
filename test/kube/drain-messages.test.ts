import { expect, it } from 'vitest';
import { parseDrainErrors } from '../../src/kube/drain-messages.ts';

const BUDGET = "Cannot evict pod as it would violate the pod's disruption budget.";

it.each([
  [`error when evicting pods/\\"a-0\\" -n \\"x\\" (will retry after 5s): ${BUDGET}`, ['x/a-0 budget']],
  [`error when evicting pod "a-0" (will retry after 5s): ${BUDGET}`, ['/a-0 budget']],
  [
    '[error when evicting pods/"a" -n "x": global timeout reached: 1m30s, error when evicting pods/"b" -n "y": This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.]',
    ['x/a timeout', 'y/b several-budgets'],
  ],
  ['error when waiting for pod "a" terminating: global timeout reached: 1m30s', ['/a not-gone']],
  [
    '[cannot delete Pods declare no controller (use --force to override): x/a, y/b, cannot delete Pods with local storage (use --delete-emptydir-data to override): z/c]',
    ['x/a no-controller', 'y/b no-controller', 'z/c local-storage'],
  ],
  [
    'Drain not completed yet (started at 2026-03-10T10:00:00Z):\n* Pods x/a, x/b, ... (2 more): deletionTimestamp set, but still not removed from the Node\n* Pod x/job: waiting for completion',
    ['x/a not-gone', 'x/b not-gone'],
  ],
  ['evicting pod x/a', []],
])('%s', (message, expected) => {
  const errors = parseDrainErrors(message).map(
    ({ namespace = '', pod, obstacle }) => `${namespace}/${pod} ${obstacle}`,
  );
  expect(errors).toEqual(expected);
});
