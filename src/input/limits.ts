export interface Limits {
  readonly maxLineBytes: number;
  readonly maxAliasExpansion: number;
}

export const DEFAULT_LIMITS: Limits = { maxLineBytes: 1024 * 1024, maxAliasExpansion: 100_000 };
