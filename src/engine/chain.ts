import { isSame, type Claim, type Cluster, type Statement } from '../contract/index.ts';
import { conclude } from './conclusion.ts';
import { edgesOf, type Path } from './paths.ts';
import { toStatement, toStatements, type ClaimAbout } from './statements.ts';
import type { Vertex } from './vertex.ts';

/** Tells a path as one statement per object, from the complaint down to the root. */
export function tellChain(path: Path, cluster: Cluster): Statement[] {
  const { start, root } = path;
  const edges = edgesOf(path);
  const about = (vertex: Vertex, ...claims: Claim[]): ClaimAbout[] =>
    claims.map(({ statement, evidence }) => ({ object: vertex.problem.object, statement, evidence }));

  const chain = toStatements([
    ...(start.symptom ? about(start, start.symptom) : []),
    ...edges.flatMap(({ from, link }) => about(from, link, ...from.ofType('remark'))),
    ...about(root, conclude(root), ...root.ofType('remark')),
  ]);

  // A step with no evidence of its own quotes what refers to it, or else the object.
  return chain.map((step) => {
    if (step.evidence.length > 0) return step;
    const referrer = edges.find(({ to }) => isSame(to.problem.object, step.object))?.link;
    const evidence = [
      cluster.get(step.object),
      ...(referrer?.evidence ?? []),
      ...(start.symptom?.evidence ?? []),
    ].filter(Boolean);
    return toStatement(step.object, [{ statement: step.statement, evidence: evidence.slice(0, 1) }]);
  });
}
