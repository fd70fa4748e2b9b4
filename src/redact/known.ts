import { namesSomething, sensitivityOf } from './keys.ts';
import { isPlaceholder, looksLikeCredential, opensMessage } from './looks.ts';
import type { Mask } from './mask.ts';

const MAX_LENGTH = 256;
const MAX_PER_ENDING = 64;
/** Masking one of these everywhere would garble a report, and so give it away. */
const DEFAULT_PASSWORD =
  /^(?:postgres(?:ql)?|password|rabbitmq|keycloak|database|kubernetes|openshift|administrator)$/i;

/** It may have been taken for a password in "password: unavailable". */
const MAY_STATE_A_CAUSE = /^[a-z]+(?:ed|ing|[ai]ble|ion|ent|ate|ous|ive|ly)\W?$|^(?:[A-Z][a-z]+)+\W?$/;

const isUncommon = (value: string) =>
  value.length >= 8 && !DEFAULT_PASSWORD.test(value) && !opensMessage(value) && !isPlaceholder(value);
const isPlainPassword = (value: string) => /^\S+$/.test(value) && isUncommon(value) && !MAY_STATE_A_CAUSE.test(value);

/** A hash of the last four characters, which can be carried along a text. */
const roll = (hash: number, code: number) => ((hash << 4) ^ code) & 0xffff;

/** Credentials that have been seen, to be masked where nothing around them says what they are. */
export class KnownValues {
  private readonly byEnding = new Map<number, Map<string, string>>();
  /** Which endings there are, which spares a look into the map for every character. */
  private readonly hasEnding = new Uint8Array(0x10000);
  private readonly names = new Set<string>();

  /** For a value that a rule has masked. Only a password may be a plain word. */
  add(kind: string, value: string): void {
    const isAnything = kind === 'password' && isPlainPassword(value);
    if (isAnything || looksLikeCredential(value, { mayBeHex: kind !== 'secret' })) this.keep(kind, value);
  }

  /** For a value that only stood near a credential word. One mistake must not spread over a report. */
  addGuess(kind: string, value: string): void {
    if (looksLikeCredential(value)) this.keep(kind, value);
  }

  /** The key is empty for what a command printed. */
  addFromSecret(key: string, value: string): void {
    if (namesSomething(key)) return;
    const isAnything = sensitivityOf(key) ? isUncommon(value) : key === '' && isPlainPassword(value);
    if (isAnything || looksLikeCredential(value, { mayBeHex: true })) this.keep('secret', value);
  }

  /** An object's name stays readable, even if someone chose it as a password too. */
  spare(name: string): void {
    this.names.add(name);
  }

  isName(value: string): boolean {
    return this.names.has(value);
  }

  find(text: string): Mask[] {
    const masks: Mask[] = [];
    if (this.byEnding.size === 0) return masks;
    for (let end = 1, hash = 0; end <= text.length; end++) {
      hash = roll(hash, text.charCodeAt(end - 1));
      if (this.hasEnding[hash] === 0) continue;
      for (const [value, kind] of this.byEnding.get(hash) ?? []) {
        const start = end - value.length;
        if (text.endsWith(value, end) && !this.names.has(value) && !isPartOfName(text, start, end))
          masks.push({ kind, start, end });
      }
    }
    return masks;
  }

  private keep(kind: string, value: string): void {
    if (value.length > MAX_LENGTH) return;
    const hash = [-4, -3, -2, -1].map((back) => value.charCodeAt(value.length + back)).reduce(roll, 0);
    const values = this.byEnding.get(hash) ?? new Map<string, string>();
    // A copy, since a slice would hold on to the whole text that it came from.
    if (!values.has(value) && values.size < MAX_PER_ENDING) values.set(structuredClone(value), kind);
    this.byEnding.set(hash, values);
    this.hasEnding[hash] = 1;
  }
}

/** A short value in lower case can be a word of some name, such as `shop2024-web`, or a part of a longer word. */
function isPartOfName(text: string, start: number, end: number): boolean {
  if (!/^[a-z\d-]{1,15}$/.test(text.slice(start, end))) return false;
  const [before, after] = [text.slice(Math.max(0, start - 3), start), text.slice(end, end + 2)];
  return /^-?[a-z\d]/.test(after) || /[a-z\d][a-z\d-]$/.test(before);
}
