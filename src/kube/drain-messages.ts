/** Why a drain did not get rid of a pod. */
export type Obstacle =
  | 'budget'
  | 'several-budgets'
  /** The attempt gave up, and says nothing of why. */
  | 'timeout'
  /** The eviction was accepted, but the pod is still there. */
  | 'not-gone'
  | 'vm-migrating'
  | 'vm-not-migratable'
  | 'api-error'
  // The client would not even try.
  | 'no-controller'
  | 'local-storage'
  | 'daemon-set';

export interface DrainError {
  readonly pod: string;
  /** Older clients leave it out. */
  readonly namespace?: string;
  readonly obstacle: Obstacle;
  /** Only Cluster API and AKS pass on which budget refused. */
  readonly budget?: string;
  /** What was said about this pod. */
  readonly text: string;
}

const API_ANSWERS: readonly (readonly [RegExp, Obstacle])[] = [
  [/would violate the pod's disruption budget/, 'budget'],
  [/more than one PodDisruptionBudget/, 'several-budgets'],
  [/is not live-migratable/, 'vm-not-migratable'],
  [/triggered evacuation of VMI|Evacuation in progress/, 'vm-migrating'],
  [/deletionTimestamp set/, 'not-gone'],
  [/global timeout reached|rate limiter Wait|^: context deadline exceeded/, 'timeout'],
];

const CLIENT_REFUSALS: Record<string, Obstacle> = {
  '--force': 'no-controller',
  '--delete-emptydir-data': 'local-storage',
  '--delete-local-data': 'local-storage',
  '--ignore-daemonsets': 'daemon-set',
};

export const isClientRefusal = (obstacle: Obstacle): boolean => Object.values(CLIENT_REFUSALS).includes(obstacle);

const EVICTING = /error when evicting pods?[/ ]"([\w.-]{1,253})"(?: -n "([\w-]{1,63})")?/g;
const WAITING = /error when waiting for pod "([\w.-]{1,253})"(?: in namespace "([\w-]{1,63})")?/g;
const REFUSING = /\(use (--[a-z-]{1,24}) to (?:override|ignore)\): ((?:[\w-]{1,63}\/[\w.-]{1,253}(?:, )?){1,200})/g;
const CLUSTER_API = /^\* Pods? ([^:\n]{1,2000})(:.*)$/gm;
const AKS = /failed when evicting pod ([\w.-]{0,252}\w)/;
const AKS_BUDGET = /PDB debug info: ([\w-]{1,63})\/[\w.-]{1,253} blocked by pdb ([\w.-]{0,252}\w)/;
const QUALIFIED_NAME = /([\w-]{1,63})\/([\w.-]{1,253})/g;

/** Every pod that a message of kubectl's drain library, of Cluster API or of AKS complains about. */
export function parseDrainErrors(message: string): DrainError[] {
  const text = message.replace(/\\{1,7}"/g, '"');
  const evictions = [...text.matchAll(EVICTING)];
  return [
    ...evictions.map(({ 0: opening, 1: pod = '', 2: namespace, index }, place) => {
      const answer = text.slice(index + opening.length, evictions[place + 1]?.index);
      return { pod, namespace, ...readAnswer(answer) };
    }),
    ...[...text.matchAll(WAITING)].map(([text, pod = '', namespace]): DrainError => {
      return { pod, namespace, obstacle: 'not-gone', text };
    }),
    ...[...text.matchAll(REFUSING)].flatMap(([text, flag = '', pods = '']) => {
      const obstacle = CLIENT_REFUSALS[flag];
      return obstacle ? podsIn(pods).map((pod) => ({ ...pod, obstacle, text })) : [];
    }),
    ...[...text.matchAll(CLUSTER_API)]
      .filter(([, , answer = '']) => !answer.includes('waiting for completion'))
      .flatMap(([, pods = '', answer = '']) => podsIn(pods).map((pod) => ({ ...pod, ...readAnswer(answer) }))),
    ...fromAks(text),
  ];
}

function fromAks(text: string): DrainError[] {
  const pod = AKS.exec(text)?.[1];
  if (!pod) return [];
  const [, namespace, budget] = AKS_BUDGET.exec(text) ?? [];
  return [{ pod, namespace, budget, text, obstacle: /too many requests/i.test(text) ? 'budget' : 'timeout' }];
}

const podsIn = (list: string) =>
  [...list.matchAll(QUALIFIED_NAME)].map(([, namespace, pod = '']) => ({ namespace, pod }));

function readAnswer(text: string): Omit<DrainError, 'pod' | 'namespace'> {
  return {
    obstacle: API_ANSWERS.find(([pattern]) => pattern.test(text))?.[1] ?? 'api-error',
    budget: /The disruption budget ([\w.-]{1,253}) /.exec(text)?.[1],
    text,
  };
}
