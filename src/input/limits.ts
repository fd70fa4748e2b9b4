const KiB = 1024;
const MiB = 1024 * KiB;
const GiB = 1024 * MiB;

export interface Limit {
  /** The command-line flag that raises it. */
  readonly flag: string;
  readonly default: number;
  /** A size is written as `512MiB` or `2G`; a count as a plain number. */
  readonly unit: 'size' | 'count';
  readonly help: string;
}

/** What keeps a hostile input from taking the machine. Each default lies above what real clusters produce. */
export const LIMITS = {
  maxUnpackedBytes: {
    flag: '--max-unpacked-size',
    default: 256 * GiB,
    unit: 'size',
    help: 'most bytes that one input may unpack to',
  },
  maxExpansionRatio: {
    flag: '--max-expansion-ratio',
    default: 500,
    unit: 'count',
    help: 'most bytes that one compressed byte may unpack to',
  },
  maxFiles: { flag: '--max-files', default: 2_000_000, unit: 'count', help: 'most files in one input' },
  maxNesting: {
    flag: '--max-nesting',
    default: 8,
    unit: 'count',
    help: 'most archives and compressions around a file',
  },
  maxDocumentBytes: {
    flag: '--max-document-size',
    default: GiB,
    unit: 'size',
    help: 'largest file that is held in memory: YAML, JSON, or a zip that is piped or nested',
  },
  maxWindowBytes: {
    flag: '--max-window-size',
    default: 128 * MiB,
    unit: 'size',
    help: 'largest window that zstd data may ask for',
  },
  maxAliasExpansion: {
    flag: '--max-alias-expansion',
    default: 100_000,
    unit: 'count',
    help: 'most values that one YAML document may gain through aliases',
  },
  maxLineBytes: { flag: '--max-line-length', default: MiB, unit: 'size', help: 'how much of one log line is read' },
} as const satisfies Record<string, Limit>;

export type Limits = Readonly<Record<keyof typeof LIMITS, number>>;

export const DEFAULT_LIMITS = Object.fromEntries(
  Object.entries(LIMITS).map(([name, limit]) => [name, limit.default]),
) as Limits;

const PREFIXES = ['', 'K', 'M', 'G', 'T'];

/** Reads a flag's value. Gives `undefined` unless it is a positive amount in the limit's unit. */
export function parseLimit({ unit }: Limit, text: string): number | undefined {
  const pattern = unit === 'size' ? /^(\d+(?:\.\d+)?) ?(?:([KMGT])i?)?B?$/i : /^(\d+)$/;
  const [, amount, prefix = ''] = pattern.exec(text.trim()) ?? [];
  const value = Math.floor(Number(amount) * KiB ** PREFIXES.indexOf(prefix.toUpperCase()));
  return value >= 1 ? value : undefined;
}

/** The way that `parseLimit` reads it: `256GiB`, `500`. */
export function formatLimit({ unit }: Limit, value: number): string {
  const power = unit === 'size' ? PREFIXES.findLastIndex((_, index) => value % KiB ** index === 0) : 0;
  return power > 0 ? `${value / KiB ** power}${PREFIXES[power] ?? ''}iB` : String(value);
}

/** Ends a sentence: `more than 8; raise --max-nesting to read it`. */
export function pastLimit(limits: Limits, name: keyof Limits, unit = ''): string {
  return `more than ${formatLimit(LIMITS[name], limits[name])}${unit && ` ${unit}`}; raise ${LIMITS[name].flag} to read it`;
}
