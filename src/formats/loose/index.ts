import type { Format } from '../format.ts';
import { looseDocuments } from './files/documents.ts';
import { looseLogs } from './files/logs.ts';
import { pastedText } from './files/text.ts';

/** What no collector wrote: tried last, and told by content. */
export const looseFormats: readonly Format[] = [looseDocuments, looseLogs, pastedText];
