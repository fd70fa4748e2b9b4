import { isKind, qualifiedName, type ObjectRef, type Report } from '../contract/index.ts';

/** Whether the report's input showed the object, or showed that it does not exist. */
export function isCovered(object: ObjectRef, { coverage }: Report, cluster: string): boolean {
  const kind = coverage.kinds.find((one) => one.cluster === cluster && isKind(object, one));
  if (!kind) return false;
  const isListed = [kind.complete, kind.likelyComplete].some(
    (scope) => scope === 'all' || scope.includes(object.namespace ?? ''),
  );
  return isListed || kind.unlisted.includes(qualifiedName(object));
}
