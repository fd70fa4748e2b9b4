/** A linear congruential generator: the same seed gives the same bytes everywhere. */
export function seeded(seed) {
  let state = seed;
  const next = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const pick = (items) => items[Math.floor(next() * items.length)];
  const text = (length, alphabet = 'bcdfghjklmnpqrstvwxz2456789') =>
    Array.from({ length }, () => pick(alphabet)).join('');
  const hex = (length) => text(length, '0123456789abcdef');
  return { next, pick, text, hex, uid: () => [8, 4, 4, 4, 12].map(hex).join('-') };
}
