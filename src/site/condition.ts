import { celEnv, isCelError, parse, plan, type CelInput } from '@bufbuild/cel';
import { strings } from '@bufbuild/cel/ext';
import { timestampFromMs } from '@bufbuild/protobuf/wkt';
import type { KubeObject } from '../contract/index.ts';
import { isRecord } from '../documents/index.ts';
import type { Truth } from '../kube/truth.ts';

export interface CelCondition {
  /** The field paths that it reads, to be quoted as evidence. */
  readonly paths: readonly string[];
  /** `undefined` when a field that it needs is not there. Throws if the expression itself is at fault. */
  test(object: KubeObject, now: number | undefined): Truth;
}

const FIELD_PATH = /\bobject((?:\.[A-Za-z_]\w*\b(?!\s*\())*)/g;
const LACKS_DATA = /field not found|no such key|index .* out of/i;

/** Throws on a syntax error. */
export function compileCondition(expression: string): CelCondition {
  const evaluate = plan(celEnv({ funcs: strings }), parse(expression));
  const paths = [...new Set([...expression.matchAll(FIELD_PATH)].map(([, path = '']) => path.slice(1)))];
  return {
    paths: paths.filter(Boolean),
    test(object, now) {
      // CEL cannot say "unknown": on a table row, `!has(object.spec.x)` would hold for want of data.
      const isShown = paths.every((path) => (path ? object.at(path) : object.root).complete);
      if (!isShown || (now === undefined && /\bnow\b/.test(expression))) return undefined;
      const result = evaluate({ object: toCel(object.root.value), now: timestampFromMs(now ?? 0) });
      if (typeof result === 'boolean') return result;
      if (isCelError(result) && LACKS_DATA.test(result.message)) return undefined;
      throw new Error(isCelError(result) ? result.message : 'the condition must give true or false');
    },
  };
}

/** Whole numbers become CEL's `int`, as in Kubernetes, so that `replicas - 1` works. */
function toCel(value: unknown): CelInput {
  if (Array.isArray(value)) return value.map(toCel);
  if (isRecord(value))
    return new Map(Object.entries(value).flatMap(([key, item]) => (item === null ? [] : [[key, toCel(item)]])));
  if (typeof value === 'number') return Number.isSafeInteger(value) ? BigInt(value) : value;
  return typeof value === 'string' || typeof value === 'boolean' ? value : null;
}
