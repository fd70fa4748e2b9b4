export { anonymizeReport } from './anonymize.ts';
export { buildReport } from './build.ts';
export { ReportError } from './error.ts';
export { parseReport } from './parse.ts';
export { formatOfFile, render, REPORT_FORMATS, type RenderOptions, type ReportFormat } from './render.ts';
export { sweepReport } from './sweep.ts';
export { htmlTemplate, markdownTemplate } from './template.ts';
