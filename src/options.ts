// What callers of the library may pass. Fields may be added, never renamed or removed.
import type { Limits } from './input/limits.ts';

export interface AnalyzeOptions {
  /** Files of site rules, or folders of them. */
  readonly rules?: readonly string[];
  /** Known issues to set aside. */
  readonly ignore?: readonly IgnoreEntry[];
  /** RE2 patterns to mask besides credentials. */
  readonly redact?: readonly string[];
  /** Replace what identifies the site with aliases. */
  readonly anonymize?: boolean;
  readonly limits?: Partial<Limits>;
  /** Stops the reading, and rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Bytes of the current input that have been read and, if that is known, how many it has. */
  readonly onProgress?: (bytes: number, total: number | undefined) => void;
}

export interface IgnoreEntry {
  /** An incident's id or its cause. `*` stands for any text. */
  readonly incident: string;
  readonly cluster?: string;
  readonly reason: string;
}
