import { append } from '../contract/index.ts';
import { NEWLINE } from '../documents/index.ts';

const GRAM = 4;
/** The shortest literal that is sure to cover one of the words read at every fourth byte. */
export const MIN_LITERAL = 2 * GRAM - 1;
const TABLE_BITS = 16;
const ANY_BYTE = -1;

interface Candidate<Owner> {
  readonly literal: Buffer;
  /** Where in the literal the sampled word stands. */
  readonly offset: number;
  readonly owner: Owner;
}

const slotOf = (word: number) => Math.imul(word, 0x9e3779b1) >>> (32 - TABLE_BITS);
/** A byte's place in a set of 32 bits. Beyond the end of a literal any byte will do. */
const bitOf = (byte: number | undefined) => (byte === undefined ? ANY_BYTE : 1 << byte);

/** Finds many literals in one pass, at a cost that hardly depends on how many there are. */
export class Prefilter<Owner> {
  private readonly isTaken = new Uint8Array(1 << TABLE_BITS);
  /** The bytes that may stand before and after a slot's words. They turn away most chance hits. */
  private readonly before = new Int32Array(1 << TABLE_BITS);
  private readonly after = new Int32Array(1 << TABLE_BITS);
  private readonly candidates = new Map<number, Candidate<Owner>[]>();
  private readonly unfiltered: Owner[] = [];

  /** With no literals, every line is reported. */
  add(literals: readonly string[], owner: Owner): void {
    if (literals.length === 0) this.unfiltered.push(owner);
    for (const literal of literals) this.addLiteral(literal, owner);
  }

  /** Reports every occurrence, ordered by a position that lies within it. */
  search(bytes: Buffer, found: (position: number, owner: Owner) => void): void {
    let line = this.unfiltered.length > 0 ? 0 : bytes.length;
    const reportLinesUpTo = (position: number) => {
      for (; line <= position; line = bytes.indexOf(NEWLINE, line) + 1 || bytes.length) {
        if (bytes[line] !== NEWLINE) for (const owner of this.unfiltered) found(line, owner);
      }
    };
    for (const { at, owner } of this.candidates.size > 0 ? this.occurrencesIn(bytes) : []) {
      reportLinesUpTo(at);
      found(at, owner);
    }
    reportLinesUpTo(bytes.length - 1);
  }

  private addLiteral(text: string, owner: Owner): void {
    const literal = Buffer.from(text);
    if (literal.length < MIN_LITERAL) throw new Error(`The literal "${text}" is shorter than ${MIN_LITERAL} bytes`);
    for (let phase = 0; phase < GRAM; phase++) {
      const offset = rarestWord(literal.toString('latin1'), phase);
      const slot = slotOf(literal.readInt32LE(offset));
      this.isTaken[slot] = 1;
      this.before[slot] = (this.before[slot] ?? 0) | bitOf(literal[offset - 1]);
      this.after[slot] = (this.after[slot] ?? 0) | bitOf(literal[offset + GRAM]);
      append(this.candidates, slot, { literal, offset, owner });
    }
  }

  private occurrencesIn(bytes: Buffer): { at: number; owner: Owner }[] {
    const { isTaken, before, after } = this;
    const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const last = bytes.length - GRAM;
    const occurrences = [];
    for (let at = -GRAM; (at = nextTaken(words, isTaken, at + GRAM, last)) <= last;) {
      const slot = slotOf(words.getInt32(at, true));
      const isInside = at > 0 && at < last;
      if (isInside && !((before[slot] ?? 0) & bitOf(bytes[at - 1]) && (after[slot] ?? 0) & bitOf(bytes[at + GRAM])))
        continue;
      for (const { literal, offset, owner } of this.candidates.get(slot) ?? [])
        if (standsAt(bytes, at - offset, literal)) occurrences.push({ at, owner });
    }
    return occurrences;
  }
}

/**
 * The hottest loop of the program. `slotOf` and `GRAM` are spelled out: the bundle makes variables of a module's
 * constants, and loading them here adds a third to the time.
 */
function nextTaken(words: DataView, isTaken: Uint8Array, from: number, last: number): number {
  let at = from;
  while (at <= last && isTaken[Math.imul(words.getInt32(at, true), 0x9e3779b1) >>> 16] === 0) at += 4;
  return at;
}

function standsAt(bytes: Buffer, start: number, literal: Buffer): boolean {
  if (start < 0 || start + literal.length > bytes.length) return false;
  for (let at = 0; at < literal.length; at++) if (bytes[start + at] !== literal[at]) return false;
  return true;
}

const COMMONEST_FIRST = 'eortnsiac l-dpu0m"hf1g2:./';

/** Any word in the right phase will do. Logs are least likely to hold one by chance if it spans a space. */
function rarestWord(literal: string, phase: number): number {
  let best = { offset: phase, rarity: 0 };
  for (let offset = phase; offset + GRAM <= literal.length; offset += GRAM) {
    const isInside = offset > 0 && offset + GRAM < literal.length;
    let rarity = (literal.slice(offset, offset + GRAM).includes(' ') ? 60 : 0) + (isInside ? 30 : 0);
    for (const letter of literal.slice(offset, offset + GRAM)) rarity += COMMONEST_FIRST.indexOf(letter) + 1 || 30;
    if (rarity > best.rarity) best = { offset, rarity };
  }
  return best.offset;
}
