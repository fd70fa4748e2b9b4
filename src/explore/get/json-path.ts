import type { Field } from '../../contract/index.ts';

const STEP =
  /\.((?:\\.|[^.[\\])+)|\[(?:(\*)|(-?\d+)|['"]([^\]]*)['"]|\?\(@(\.[^=!\s]+)\s*(==|!=)\s*['"]?([^'")]*)['"]?\))\]/g;

/** The part of JSONPath that CRDs' printer columns use: keys, indexes, `[*]` and filters on equality. */
export function followPath(root: Field, path: string): Field[] {
  let fields = [root];
  for (const [, name, all, index, quoted, tested, operator, expected] of path.matchAll(STEP)) {
    fields = fields.flatMap((field) => {
      if (all) return field.items();
      if (index) return field.items().at(Number(index)) ?? [];
      if (!tested) return field.key(quoted ?? name?.replaceAll('\\', '') ?? '');
      return field
        .items()
        .filter((item) => (String(followPath(item, tested)[0]?.value) === expected) === (operator === '=='));
    });
  }
  return fields.filter((field) => !field.absent);
}
