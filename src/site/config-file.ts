import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import * as z from 'zod';
import { InputError } from '../input/index.ts';
import { readText } from '../read-text.ts';

type Path = readonly PropertyKey[];

export const versionOne = z.literal([1, '1'], 'expected `version: 1`; a higher one needs a newer gatherlens');

/** A site's own YAML file, checked against its schema. */
export interface ConfigFile<Content> {
  readonly content: Content;
  /** An error that points at the value at `path`. */
  readonly mistake: (path: Path, message: string) => InputError;
}

/** Every mistake is reported at once, each as `file:line: where: what was expected`. */
export async function readConfigFile<Content>(file: string, schema: z.ZodType<Content>): Promise<ConfigFile<Content>> {
  const lines = new LineCounter();
  const document = parseDocument(asTyped(await readText(file)), { lineCounter: lines, prettyErrors: false });
  const at = (offset: number, message: string) => `${file}:${lines.linePos(offset).line}: ${message}`;
  const [syntax] = document.errors;
  if (syntax) throw new InputError(at(syntax.pos[0], `this is not valid YAML: ${syntax.message}`));

  if (!document.contents) throw new InputError(`${file} is empty. It should begin with \`version: 1\`.`);

  const describe = (path: Path, message: string) =>
    at(offsetOf(document.contents, path), path.length > 0 ? `${path.map(String).join('.')}: ${message}` : message);
  const result = schema.safeParse(document.toJS(), { error: wordMissing });
  if (result.success)
    return { content: result.data, mistake: (path, message) => new InputError(describe(path, message)) };
  const mistakes = result.error.issues.map((issue) =>
    describe(
      issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path,
      issue.message,
    ),
  );
  throw new InputError(mistakes.join('\n'));
}

/** Undoes what copying from a wiki or a mail adds. Every line keeps its number. */
const asTyped = (text: string) =>
  text
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00a0', ' ')
    .replace(/^```\w*$/gm, '');

const wordMissing: z.core.$ZodErrorMap = (issue) =>
  issue.code === 'invalid_type' && (issue.input ?? undefined) === undefined ? 'expected a value here' : undefined;

/** Of the deepest part of the path that is there. */
function offsetOf(root: unknown, path: Path): number {
  let node = root;
  let offset = 0;
  for (const key of path) {
    const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const marker = pair?.key ?? node;
    if (isNode(marker)) offset = marker.range?.[0] ?? offset;
  }
  return offset;
}
