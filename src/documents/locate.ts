import { isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml';
import { nestedBlock, Outline, type Block } from './outline.ts';
import type { Span } from './source-file.ts';

/** Where the value at `path` stands, with its key. A path that leads nowhere gives its nearest ancestor. */
export function locate(text: string, block: Block, path: readonly string[]): Span {
  const [key, ...rest] = path;
  if (key === undefined) return block;
  const entries = Outline.of(text, block);
  if (!entries) return locateByParsing(text, block, path);
  const entry = entries.get(key);
  if (!entry || rest.length === 0) return entry ?? block;
  const nested = nestedBlock(text, entry, block.indent);
  return nested ? locate(text, nested, rest) : locateByParsing(text, { ...entry, indent: block.indent }, path);
}

/** `yaml` knows positions but is slow, so it gets only what the outline could not narrow down. */
function locateByParsing(text: string, { start, end, indent }: Block, path: readonly string[]): Span {
  const offset = start - indent;
  let node: unknown = parseDocument(' '.repeat(indent) + text.slice(start, end), { uniqueKeys: false }).contents;
  let span = { start, end };
  for (const key of path) {
    const pair = isMap(node) ? node.items.findLast((item) => isScalar(item.key) && item.key.source === key) : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    if (!isNode(node) || !node.range) break;
    const keyStart = isNode(pair?.key) ? pair.key.range?.[0] : undefined;
    span = { start: offset + (keyStart ?? node.range[0]), end: offset + node.range[1] };
  }
  return span;
}
