import { stripVTControlCharacters } from 'node:util';
import { cached } from '../../contract/index.ts';
import type { InputFile } from '../../input/index.ts';
import { isEventRow } from '../paste/describe/events.ts';
import { isInstallerLine } from '../paste/replies/installer.ts';
import { readHeader } from '../paste/tables/layout.ts';
import { isStampedSession } from '../paste/text/decode.ts';
import { indentOf, isEllipsis, isLogLine } from '../paste/text/line-shapes.ts';
import { findPrompt } from '../paste/text/prompts.ts';
import { stemOf, wordsOf } from '../inventory/file-names.ts';

/** `text` may be pasted output or mere prose. `template` and `source` hold nothing of a cluster. */
export type Sort = 'documents' | 'log' | 'text' | 'template' | 'source';

const HEAD = 64 * 1024;

/** The lines of the file's head that are not empty. */
export const openingOf = ({ head }: InputFile): string[] =>
  stripVTControlCharacters(head.toString('utf8', 0, HEAD))
    .split('\n')
    .map((line) => line.trimEnd())
    .filter(Boolean);

const sorted = new WeakMap<InputFile, Sort>();

/** What a file is, by its content. Its name decides only where that does not. */
export const sortOf = (file: InputFile): Sort => cached(sorted, file, () => sortByHead(file.path, openingOf(file)));

function sortByHead(path: string, lines: readonly string[]): Sort {
  if (isTemplate(path, lines)) return 'template';
  if (lines[0]?.startsWith('#!') || /\.(?:sh|py|go|js|css|tpl)$/.test(path)) return 'source';
  if (/\.html?$/.test(path))
    return lines.some((line) => /<pre[ >].*\b(?:kubectl|oc) /.test(line.slice(0, 500))) ? 'text' : 'source';

  const first = lines.find((line) => !/^(?:#(?! ?(?:oc|kubectl) )|---|%YAML)/.test(line.trimStart())) ?? '';
  const margin = lines.filter((line) => indentOf(line) === 0);
  if (isJsonLog(first)) return 'log';
  if (opensData(first, lines)) return isPlainData(margin, lines) ? 'documents' : 'text';

  if (isStampedSession(lines) || isEventRow(first) || lines.some(isInstallerLine)) return 'text';
  const unstamped = margin.filter((line) => !isLogLine(line));
  const isStamped = unstamped.length * 2 < margin.length;
  if (unstamped.some(isCall) || (!(isStamped && isLogLine(first)) && unstamped.some(opensOutput))) return 'text';
  return isStamped || isNamedAsLog(path) || (isNamedForPod(path) && lines.some(isPlainFailure)) ? 'log' : 'text';
}

/** One record to a line, which is no object of the API unless it is an audit event. */
const isJsonLog = (line: string) =>
  /^\{\s*"/.test(line) &&
  line.endsWith('}') &&
  (line.includes('audit.k8s.io/') || isLogLine(line) || !/"(?:metadata|items)": ?[{[]/.test(line));

const opensData = (first: string, lines: readonly string[]) =>
  /^\s*(?:\{\s*(?:"|$)|\[\s*(?:\{|\]|$))/.test(first) ||
  (/^\s*(?:- )?[a-z]\w*:(?: |$)/.test(first) && lines.some((line) => /^[ -]{0,8}(?:apiVersion|kind): /.test(line)));

const isNamedAsLog = (path: string) =>
  /\.log(?:\.[\w-]+)?$/i.test(path) ||
  wordsOf(stemOf(path)).some((word) => /^(?:logs?|stderr|stdout|journal)$/.test(word));

/** A program need not stamp its lines, but then only its file's name can say whose they are. */
const isNamedForPod = (path: string) =>
  /-[a-z0-9]{8,10}-[a-z0-9]{5}\b/.test(path) && !/\.(?:md|ya?ml|json)$/.test(path);
const isPlainFailure = (line: string) =>
  /\b(?:error|exception|fatal|panic|failed|denied|refused|traceback)\b/i.test(line);

/** Live objects hold `{{` too, in alerts and ConfigMaps, but only within indented strings. */
const isTemplate = (path: string, lines: readonly string[]) =>
  lines.some((line) => /^\{\{-? ?[a-z$./]|^ {2}(?:name|namespace): "?\{\{/.test(line)) ||
  (/(?:^|\/)templates\/.*\.ya?ml$/.test(path) && lines.some((line) => line.includes('{{')));

function isCall(line: string): boolean {
  const prompt = findPrompt(line, false);
  return (
    prompt !== undefined && !prompt.isMentioned && /\b(?:oc|k\w*|systemctl|journalctl)(?:\.exe)? /.test(prompt.typed)
  );
}

const opensOutput = (line: string) =>
  readHeader(line) !== undefined || /^(?:Name: {2}|apiVersion: |Events:$)/.test(line);

/** No prose, prompt or cut, and no second output run into the first. */
function isPlainData(margin: readonly string[], lines: readonly string[]): boolean {
  const count = (pattern: RegExp) => margin.filter((line) => pattern.test(line)).length;
  return (
    margin.every(
      (line) => /^(?:[a-z][\w./-]*:|[-#%{}[\]"]|null$)/.test(line) && !/^#.? ?(?:oc|kubectl) |^\[\w+@/.test(line),
    ) &&
    count(/^apiVersion:/) <= count(/^---/) + 1 &&
    !lines.some((line) => indentOf(line) <= 4 && isEllipsis(line))
  );
}
