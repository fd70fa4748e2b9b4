import type { DocumentContext } from './document.ts';
import type { Part } from './part.ts';
import { splitJson } from './split-json.ts';
import { splitYaml } from './split-yaml.ts';

export { Document, type DocumentContext } from './document.ts';
export * from './json-path.ts';
export * from './newlines.ts';
export { tryJson, type ParseLimits } from './parse.ts';
export type { Part } from './part.ts';
export * from './shown.ts';
export { Sketch } from './sketch.ts';
export * from './source-file.ts';

/** Cuts YAML or JSON, whichever the bytes turn out to be, into its top-level values. */
export function splitDocuments(bytes: Buffer, context: DocumentContext, firstLine = 1): Iterable<Part> {
  const isJson = /^\s*(\{\s*["}]|\[\s*[{\]])/.test(bytes.toString('latin1', 0, 4096));
  return (isJson ? splitJson : splitYaml)(bytes, context, firstLine);
}
