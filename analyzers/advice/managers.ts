import { nameOf, reversible, type Advice, type ObjectRef } from '../../src/contract/index.ts';
import type { Manager, Tool } from '../../src/views/managers.ts';

interface Wording {
  readonly who: string;
  /** When an edit is lost, if not at once. */
  readonly when?: string;
  readonly instead: string;
  readonly restore: string;
}

const wordingsFor = (source: string): Record<Tool, Wording> => ({
  aks: {
    who: 'AKS, as a managed add-on,',
    instead: 'Have AKS reconcile the cluster or open a support case, and do not apply upstream manifests over it.',
    restore: 'Have AKS reconcile the cluster, or open a support case, so that it restores its own objects.',
  },
  'add-on': {
    who: "the platform's add-on manager",
    instead: "Change the add-on's settings at the provider.",
    restore: 'Ask the provider to reconcile the add-on, so that it restores its own objects.',
  },
  argocd: {
    who: `Argo CD, through ${source},`,
    when: 'at the next sync',
    instead: 'Make the change in its Git source.',
    restore: `Check that the source of ${source} has it right, and sync that Application.`,
  },
  flux: {
    who: `Flux, through ${source},`,
    when: 'at the next upgrade',
    instead: 'Make the change in its source.',
    restore: `Check that the source of ${source} has it right, and have Flux reconcile that.`,
  },
  helm: {
    who: `Helm, through ${source},`,
    when: 'at the next upgrade',
    instead: 'Put the change into the chart or its values.',
    restore: `Compare with the manifest of Helm ${source}, and upgrade it with the same chart version and corrected values.`,
  },
  olm: {
    who: `OLM, through ${source},`,
    instead: "Change the operator's Subscription, or move to a version that has the fix.",
    restore: `See why OLM has not restored it: the status of ${source} lists what is lacking.`,
  },
  'cluster-version': {
    who: 'the cluster version operator',
    instead: "Change the component's configuration resource.",
    restore:
      'Check that the cluster version operator is running and has no override for it: it restores its own objects.',
  },
  operator: {
    who: `the operator behind ${source}`,
    instead: `Make the change in ${source}.`,
    restore: `See why the operator behind ${source} has not restored it.`,
  },
});

const wordingOf = ({ tool, source }: Manager) => wordingsFor(source ? nameOf(source) : '')[tool];

/** For `avoid`. */
export function undoneBy(manager: Manager, object: ObjectRef): Advice {
  const { who, when = '', instead } = wordingOf(manager);
  const undoes = manager.isPrompt ? 'reverts it' : `undoes it ${when}`;
  return reversible(
    `Do not rely on a hand edit of ${nameOf(object)}: ${who} manages the object and ${undoes}. ${instead}`,
  );
}

/** For `fix`: the original is better than anything made by hand. */
export const restoreThrough = (manager: Manager): Advice => reversible(wordingOf(manager).restore);
