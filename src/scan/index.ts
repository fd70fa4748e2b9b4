export { lineText } from './line-text.ts';
export { lineTime } from './line-time.ts';
export { MIN_LITERAL } from './prefilter.ts';
export * from './scanner.ts';
