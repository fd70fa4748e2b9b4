export { RedactionError } from './error.ts';
export { applyMasks, MARK, type Mask } from './mask.ts';
export { printable } from './printable.ts';
export { createRedactor, redact, type Redactor } from './redactor.ts';
export { createSiteRedactor } from './site.ts';
