import { NEWLINE } from '../documents/index.ts';

const GRAM = 4;
/** The shortest literal that is sure to cover one of the words read at every fourth byte. */
export const MIN_LITERAL = 2 * GRAM - 1;
const TABLE_BITS = 18;

interface Candidate<Owner> {
  readonly literal: Buffer;
  /** Where in the literal the sampled word stands. */
  readonly offset: number;
  readonly owner: Owner;
}

const slotOf = (word: number) => Math.imul(word, 0x9e3779b1) >>> (32 - TABLE_BITS);

/** Finds many literals in one pass, at a cost that hardly depends on how many there are. */
export class Prefilter<Owner> {
  private readonly table = new Uint8Array(1 << TABLE_BITS);
  private readonly candidates = new Map<number, Candidate<Owner>[]>();

  private readonly unfiltered: Owner[] = [];

  /** With no literals, every line is reported. */
  add(literals: readonly string[], owner: Owner): void {
    if (literals.length === 0) this.unfiltered.push(owner);
    for (const literal of literals) this.addLiteral(literal, owner);
  }

  private addLiteral(text: string, owner: Owner): void {
    const literal = Buffer.from(text);
    if (literal.length < MIN_LITERAL) throw new Error(`The literal "${text}" is shorter than ${MIN_LITERAL} bytes`);
    for (let phase = 0; phase < GRAM; phase++) {
      const offset = rarestWord(literal, phase);
      const word = literal.readInt32LE(offset);
      this.table[slotOf(word)] = 1;
      this.candidates.set(word, [...(this.candidates.get(word) ?? []), { literal, offset, owner }]);
    }
  }

  /** Reports every occurrence, ordered by a position that lies within it. */
  search(bytes: Buffer, found: (position: number, owner: Owner) => void): void {
    const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let line = this.unfiltered.length > 0 ? 0 : bytes.length;
    const reportLinesUpTo = (position: number) => {
      for (; line <= position; line = bytes.indexOf(NEWLINE, line) + 1 || bytes.length) {
        if (bytes[line] !== NEWLINE) for (const owner of this.unfiltered) found(line, owner);
      }
    };
    for (let at = this.nextSuspect(words, 0); at >= 0; at = this.nextSuspect(words, at + GRAM)) {
      reportLinesUpTo(at);
      for (const { literal, offset, owner } of this.candidates.get(words.getInt32(at, true)) ?? []) {
        if (standsAt(bytes, at - offset, literal)) found(at, owner);
      }
    }
    reportLinesUpTo(bytes.length - 1);
  }

  private nextSuspect(words: DataView, from: number): number {
    const { table } = this;
    const last = words.byteLength - GRAM;
    for (let at = from; at <= last; at += GRAM) if (table[slotOf(words.getInt32(at, true))] !== 0) return at;
    return -1;
  }
}

function standsAt(bytes: Buffer, start: number, literal: Buffer): boolean {
  if (start < 0 || start + literal.length > bytes.length) return false;
  for (let at = 0; at < literal.length; at++) if (bytes[start + at] !== literal[at]) return false;
  return true;
}

const COMMONEST_FIRST = 'eortnsiac l-dpu0m"hf1g2:./';

/** Any word in the right phase will do, so take the one that logs are least likely to hold by chance. */
function rarestWord(literal: Buffer, phase: number): number {
  const rarity = (offset: number) =>
    literal
      .subarray(offset, offset + GRAM)
      .reduce((sum, byte) => sum + (COMMONEST_FIRST.indexOf(String.fromCharCode(byte)) + 1 || 30), 0);
  let best = phase;
  for (let offset = phase; offset + GRAM <= literal.length; offset += GRAM)
    if (rarity(offset) > rarity(best)) best = offset;
  return best;
}
