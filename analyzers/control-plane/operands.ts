import { focusOn, ref, type Citable, type Cluster, type GroupKind, type ObjectRef } from '../../src/contract/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import type { Report } from './operator-state.ts';

const NAME = '(?<name>[a-z0-9][a-z0-9.-]{0,252})';
const LABEL = '(?<name>[a-z0-9][a-z0-9-]{0,62})';
const NAMESPACE = '(?<namespace>[a-z0-9-]{1,63})';
const WORKLOAD = '\\b(?<kind>deployment|daemonset|statefulset)';

/** How operators name the things that they wait for. Without a kind, the pattern captures one. */
const WORDINGS: readonly (readonly [pattern: RegExp, kind?: GroupKind])[] = (
  [
    [`${WORKLOAD}(?: ?rollout of|:)? "?/?${NAMESPACE}/${LABEL}`],
    [`${WORKLOAD}/${LABEL}\\.${NAMESPACE}`],
    [`${WORKLOAD} "?${LABEL}"? is not (?:ready|available)`],
    [`unavailable for ${LABEL}\\.${NAMESPACE}`, Kinds.Deployment],
    [`\\bno ${LABEL}\\.${NAMESPACE} pods available`, Kinds.Deployment],
    [`replicas available for ${LABEL} deployment`, Kinds.Deployment],
    [`\\bpod/${NAME} container`, Kinds.Pod],
    [`\\bpod "?${NAME}"? (?:is in CrashLoopBackOff|cannot be scheduled)`, Kinds.Pod],
    [`\\bnode "${NAME}" not ready`, Kinds.Node],
    [`\\bingress ?controller "${LABEL}"`, Kinds.IngressController],
    [`"${LABEL}" ingress controller`, Kinds.IngressController],
    [`\\bapiservices\\.apiregistration\\.k8s\\.io/${NAME}: not available`, Kinds.APIService],
  ] as const
).map(([source, kind]) => [new RegExp(source, 'gi'), kind]);

export interface Operand {
  readonly object: ObjectRef;
  readonly evidence: Citable;
}

/** The objects that an operator's messages name. One without a namespace is looked for in the operator's own. */
export function operandsNamedIn(
  cluster: Cluster,
  reports: readonly Report[],
  namespaces: readonly string[],
): Operand[] {
  return reports.flatMap(({ text, evidence }) =>
    WORDINGS.flatMap(([pattern, given]) =>
      [...text.matchAll(pattern)].flatMap((match) => {
        const { kind: word = '', name = '', namespace } = match.groups ?? {};
        const kind = cluster.resolveKind(given ? [given.kind, given.group].filter(Boolean).join('.') : word);
        if (!kind) return [];
        const places = namespace ? [namespace] : kind.namespaced ? namespaces : [undefined];
        const candidates = places.map((place) => ref(kind, name, place));
        const object =
          kind.kind === Kinds.IngressController.kind
            ? ref(kind, name, 'openshift-ingress-operator')
            : (candidates.find((one) => cluster.get(one)) ?? candidates[0]);
        return object ? { object, evidence: focusOn(evidence, match[0]) } : [];
      }),
    ),
  );
}
