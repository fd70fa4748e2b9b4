// What the name of a key, flag or variable says about its value.

export interface Sensitivity {
  readonly kind: string;
  /** `secret: db-login` names a Secret far more often than it holds one. */
  readonly mayHoldName?: boolean;
}

/** Every sensitive key contains one of these. */
export const KEY_HINT =
  /pass|pw|psk|salt|community|secret|token|key|cred|auth|cookie|sig|dockerc|connection_?str|user_?-?data|contents|inline|hmac|_pat\b/;

/** Tried on the key's words, in lower case and joined by spaces. The first that fits decides. */
const KEYS: readonly (readonly [RegExp, Sensitivity])[] = [
  [
    /(password|passwd|passphrase|passcode|(require|store|key|admin|root|db|sql)(pass|pwd?)|bindpw|masterauth|\bpass| pwd?|\bpsk)$/,
    { kind: 'password' },
  ],
  [/connection ?string$/, { kind: 'password' }],
  [/docker ?(config ?json|cfg)$/, { kind: 'pull-secret' }],
  [/(private|client|tls|ssh|signing|encryption) ?key$/, { kind: 'private-key' }],
  [
    /(api|access|secret|account|master|license|shared|auth|app|admin|user|routing|unseal|activation|certificate) ?key$|key base$/,
    { kind: 'key' },
  ],
  [/(client|consumer|app|cookie|session|jwt|shared|signing) ?secret$/, { kind: 'secret' }],
  [/token$|erlang cookie$|(github|gitlab|git|gh) pat$/, { kind: 'token' }],
  [/^(contents|inline)$|user ?data$/, { kind: 'file-contents', mayHoldName: true }],
  [
    /(secret|credentials?|\b(creds|auth|pwd|sig|salt|community|hmac|(service|integration) key))$/,
    { kind: 'secret', mayHoldName: true },
  ],
];

/** Last words that say how the value is written, not what it is. */
const FORM = /( (value|hash|b64|base64|string|plain|plaintext|(?<!user )data|\d+)|\d+){1,2}$/;
/** Last words of a key that only says where a credential is, or how it is treated. */
const ABOUT =
  /\b(file|path|dir|name|names|namespace|ref|url|uri|endpoint|id|type|mode|method|enabled|required|length|policy|ttl|timeout|expiry|expiration|seconds|days|audience|issuer|header|user|username|selector|arn)$/;

export function sensitivityOf(key: string): Sensitivity | undefined {
  const all = key
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[\W_]+/g, ' ')
    .trim()
    .toLowerCase();
  const isVariable = /^[A-Z][A-Z\d]*_[A-Z\d_]+$/.test(key);
  const words = all.replace(FORM, '');
  const found = KEYS.find(([pattern]) => pattern.test(all) || pattern.test(words))?.[1];
  if (found) return isVariable ? { kind: found.kind } : found;
  if (ABOUT.test(words)) return undefined;
  if (key.includes('_') && /\b(password|passwd)\b(?! key$)/.test(words)) return { kind: 'password' };
  return isVariable && /\b(secret|token|key)\b/.test(words) ? { kind: 'secret', mayHoldName: true } : undefined;
}
