import { isKind, type KubeObject } from '../../contract/index.ts';
import { isRecord } from '../../documents/index.ts';
import { Kinds } from '../../kube/kinds.ts';
import { applyMasks, redact, type Redactor } from '../../redact/index.ts';

const SCALAR = /"(?:[^"\\]|\\.)*"(:)?|-?\d[\d.e+-]*/g;

/** An object's value with its credentials masked. It stays valid data, which masked text need not be. */
export function maskedValue(object: KubeObject, value: unknown, redactor: Redactor): unknown {
  // As text, because keys and neighbours tell the redactor what a value is.
  const text = JSON.stringify(isKind(object, Kinds.Secret) ? withoutSecretValues(value) : value, undefined, 2);
  const masks = redactor.find(text);
  const masked = text.replace(SCALAR, (token: string, colon: string | undefined, start: number) => {
    const end = start + token.length;
    const touching = masks.filter((mask) => mask.start < end && mask.end > start);
    if (colon || (touching.length === 0 && !token.startsWith('"'))) return token;
    const inner = token.startsWith('"') ? parseString(applyMasks(text, touching, start + 1, end - 1)) : undefined;
    return JSON.stringify(
      inner === undefined ? `[redacted:${touching[0]?.kind ?? 'secret'}]` : redact(inner, redactor),
    );
  });
  return JSON.parse(masked);
}

/** A mask may have cut an escape in two. */
function parseString(escaped: string): string | undefined {
  try {
    return JSON.parse(`"${escaped}"`) as string;
  } catch {
    return undefined;
  }
}

function withoutSecretValues(secret: unknown): unknown {
  const hide = (parent: unknown, key: string) =>
    isRecord(parent) && isRecord(parent[key])
      ? { ...parent, [key]: Object.fromEntries(Object.keys(parent[key]).map((name) => [name, '[redacted:secret]'])) }
      : parent;
  const hidden = hide(hide(secret, 'data'), 'stringData');
  return isRecord(hidden) ? { ...hidden, metadata: hide(hidden.metadata, 'annotations') } : hidden;
}
