import { ref, type GroupKind } from '../../contract/index.ts';
import { countNewlines, Document, splitDocuments, tryJson, type Shown } from '../../documents/index.ts';
import type { InputFile } from '../../input/index.ts';
import { Kinds } from '../../kube/kinds.ts';
import type { Outcome } from '../format.ts';
import type { Intake } from '../intake.ts';
import { recordObject } from '../objects.ts';

/** A file that is one JSON value, of whatever shape. */
export async function readJson(intake: Intake, file: InputFile): Promise<Document | undefined> {
  const text = (await file.whole()).toString();
  const value = tryJson(text);
  if (value === undefined) return undefined;
  // JSON.parse rounds etcd's 64-bit ids. The document's own parser keeps their digits, as text.
  return new Document(intake.contextFor(file.path), { text, line: 1, value: /\d{16}/.test(text) ? undefined : value });
}

/** An object of which one section is known. */
export function sectionOf(key: string, section: Shown): Shown {
  return {
    shape: 'map',
    closed: false,
    complete: false,
    value: { [key]: section.value },
    keys: () => [key],
    child: (wanted) => (wanted === key ? section : undefined),
    cite: (focus) => section.cite(focus),
  };
}

/** Records a command's JSON output as an object, under `data`. */
export async function readOutput(intake: Intake, file: InputFile, kind: GroupKind, name: string): Promise<Outcome> {
  const document = await readJson(intake, file);
  if (!document) return 'unrecognised';
  recordObject(intake, document, ref(kind, name), sectionOf('data', document.root));
  return 'read';
}

/** Namesakes are numbered: `TargetDown-2`. */
function recordNumbered(intake: Intake, kind: GroupKind, items: readonly Document[], label: string): void {
  const counts = new Map<string, number>();
  for (const item of items) {
    const name = item.peek('labels', label);
    if (!name) continue;
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    recordObject(intake, item, ref(kind, count > 1 ? `${name}-${count}` : name));
  }
}

/** Records Prometheus's or Alertmanager's alerts. */
export function recordAlerts(intake: Intake, alerts: readonly Document[]): void {
  const inState = (state: string) => alerts.filter((alert) => (alert.peek('state') ?? 'firing') === state);
  recordNumbered(intake, Kinds.Alert, inState('firing'), 'alertname');
  recordNumbered(intake, Kinds.PendingAlert, inState('pending'), 'alertname');
}

/** Prometheus's answers are long, and on one line. Only the arrays under `key` are cut out and parsed. */
function itemsUnder(key: string, intake: Intake, path: string, bytes: Buffer): Document[] {
  const items: Document[] = [];
  let line = 1;
  let counted = 0;
  const text = bytes.toString('latin1');
  const array = new RegExp(String.raw`"${key}": ?(?=\[\s*\{)`, 'g');
  while (array.test(text)) {
    line += countNewlines(bytes, counted, array.lastIndex);
    counted = array.lastIndex;
    const [part] = splitDocuments(bytes.subarray(counted), intake.contextFor(path), line);
    if (part?.type !== 'list' || !part.intact) break;
    for (const item of part.items) {
      items.push(item);
      array.lastIndex += item.text.length;
    }
  }
  return items;
}

export async function readPrometheusAlerts(intake: Intake, file: InputFile): Promise<Outcome> {
  recordAlerts(intake, itemsUnder('alerts', intake, file.path, await file.whole()));
  return 'read';
}

export async function readPrometheusTargets(intake: Intake, file: InputFile): Promise<Outcome> {
  const bytes = await file.whole();
  const targets = bytes.includes('"down"') ? itemsUnder('activeTargets', intake, file.path, bytes) : [];
  const down = targets.filter((target) => target.peek('health') === 'down');
  recordNumbered(intake, Kinds.DownTarget, down, 'job');
  const listing = { source: intake.source(file.path), line: 1, kind: Kinds.DownTarget, confidence: 'likely' } as const;
  intake.recordsFor(file.path).listings.push(listing);
  return 'read';
}
