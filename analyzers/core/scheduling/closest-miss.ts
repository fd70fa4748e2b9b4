import type { Clause, Obstacle } from '../../../src/kube/scheduler-message.ts';
import { CONTROL_PLANE_TAINT } from './candidates.ts';
import { refusalsOn } from './refusals.ts';
import { perSurvey, type Rejection } from './rejection.ts';

/** The scheduler counts a node at the first filter that refuses it, so the last filter to refuse any came closest. */
const ORDER: readonly Obstacle[] = [
  'cordon',
  'taint',
  'selector',
  'ports',
  'capacity',
  'claim-in-use',
  'volume-count',
  'volume-affinity',
  'claim',
  'spread',
  'affinity',
  'anti-affinity',
  'devices',
  'other',
];

const closest = (clauses: readonly Clause[]) =>
  ORDER.flatMap((obstacle) => clauses.filter((clause) => clause.obstacle === obstacle).reverse()).at(-1);

/** What keeps the pod off the nodes that came nearest to taking it. */
export function closestMiss(rejection: Rejection): Clause | undefined {
  const { clauses } = rejection;
  const told = closest(clauses.filter(({ subject = '' }) => !CONTROL_PLANE_TAINT.test(subject))) ?? closest(clauses);
  return told && told.obstacle !== 'other' ? told : (closest(evaluated(rejection)) ?? told);
}

/** What the scheduler would say, where its message has expired or was cut off. Nothing, unless every node refuses. */
const evaluated = perSurvey(({ survey: { all, reserved } }): Clause[] => {
  const firsts = all.filter((one) => !reserved.includes(one)).map((one) => refusalsOn(one, { clauses: [] })[0]);
  const clauses = firsts.flatMap((obstacle) => (obstacle ? { obstacle, nodes: 1, text: '' } : []));
  return clauses.length === firsts.length ? clauses : [];
});
