import type { Cluster } from '../contract/index.ts';
import { Kinds } from '../kube/kinds.ts';
import { troublesOf } from './pod-troubles.ts';
import { view } from './view.ts';

/** Whether a person chose what to send, and not a collector. What they chose is then likely to bear on their trouble. */
export const isHandPicked = (cluster: Cluster): boolean => cluster.commands.length > 0 || !cluster.now?.known;

/** With no pod in trouble and nothing being deleted, the errors that somebody picked out are what they are asking about. */
export const isAboutErrors = view(
  (cluster) =>
    isHandPicked(cluster) &&
    cluster.list(Kinds.Pod).every((pod) => troublesOf(pod).length === 0) &&
    cluster.having('metadata.deletionTimestamp').length === 0,
);
