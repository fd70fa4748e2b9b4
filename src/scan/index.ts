export { foldContinuations } from './continuations.ts';
export type { KeptLine } from './kept-line.ts';
export { lineLevel } from './line-level.ts';
export { lineText } from './line-text.ts';
export { lineTime, timeOfStamp } from './line-time.ts';
export { MIN_LITERAL } from './prefilter.ts';
export * from './scanner.ts';
