import type { Document } from './document.ts';

/** One top-level value of a file: a single document, or a list of them. */
export type Part =
  | { readonly type: 'single'; readonly document: Document }
  | {
      readonly type: 'list';
      readonly items: readonly Document[];
      /** What stands around the items, such as `kind: PodList`. Empty for a bare array. */
      readonly envelope: Readonly<Record<string, unknown>>;
      /** The list ends as it should, so no item is missing. */
      readonly intact: boolean;
      /** The line that opens the items, to quote for what is not among them. */
      readonly opening: Document;
    };
