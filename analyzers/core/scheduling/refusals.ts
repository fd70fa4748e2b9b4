// What each node has against a pod.
import { groupBy, listed, remark, ruledOut, type Finding } from '../../../src/contract/index.ts';
import { FILTERS, type Filter } from '../../../src/views/fit/index.ts';
import type { Standing } from './candidates.ts';
import { perSurvey, type Rejection } from './rejection.ts';

const REFUSALS: Record<Filter, string> = {
  cordon: 'cordoned',
  taint: 'tainted',
  selector: 'not selected',
  ports: 'host port taken',
  capacity: 'too little room',
  'volume-affinity': "out of its volume's reach",
  spread: 'topology spread',
  affinity: 'pod affinity',
  'anti-affinity': 'anti-affinity',
};

/** The filters that refuse the node. The scheduler's message decides one that the input leaves open. */
export function refusalsOn({ fit }: Standing, { clauses }: Pick<Rejection, 'clauses'>): Filter[] {
  // A cordon brings a taint with it.
  const known = FILTERS.filter((filter) => fit[filter] === false && (filter !== 'taint' || fit.cordon));
  if (known.length > 0) return known;
  const open = FILTERS.filter((filter) => fit[filter] === undefined && clauses.some((one) => one.obstacle === filter));
  return open.length === 1 ? open : [];
}

const MAX_GROUPS = 4;

const refusalsInWords = perSurvey((rejection) => {
  const { all, candidates, reserved } = rejection.survey;
  const refusals = candidates.map((one) => ({ name: one.node.name, filters: refusalsOn(one, rejection) }));
  // With one reason on every node, the cause has said it all.
  const reasons = new Set(refusals.flatMap(({ filters }) => filters));
  const isNarrowed = candidates.length + reserved.length < all.length;
  if (reasons.size <= (isNarrowed ? 0 : 1)) return undefined;
  return [...groupBy(refusals, ({ filters }) => filters.map((filter) => REFUSALS[filter]).join(', '))]
    .filter(([words]) => words)
    .slice(0, MAX_GROUPS)
    .map(([words, alike]) => `${listed(alike.map(({ name }) => name))} (${words})`)
    .join(', and by ');
});

/** The scheduler names no node, and only the first thing that is wrong with each. */
export function* nodeByNode(rejection: Rejection): Generator<Finding> {
  const { survey, problem: pending } = rejection;
  for (const { node } of survey.reserved.filter(({ fit }) => !fit.cordon))
    yield ruledOut(pending, node, {
      statement: 'is cordoned, but belongs to the control plane and is not meant for this pod',
      evidence: [node.at('spec.unschedulable')],
    });
  const words = refusalsInWords(rejection);
  if (words !== undefined) yield remark(pending, { statement: `it is refused by ${words}`, evidence: [] });
}
