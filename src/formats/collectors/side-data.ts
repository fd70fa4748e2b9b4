import { ref, type GroupKind } from '../../contract/index.ts';
import { countNewlines, Document, splitDocuments, type Shown } from '../../documents/index.ts';
import type { InputFile } from '../../input/index.ts';
import { Kinds } from '../../kube/kinds.ts';
import type { Outcome } from '../format.ts';
import type { Intake } from '../intake.ts';
import { recordObject } from '../objects.ts';

/** A file that is one JSON value, of whatever shape. */
export async function readJson(intake: Intake, file: InputFile): Promise<Document | undefined> {
  const text = (await file.whole()).toString();
  try {
    const value: unknown = JSON.parse(text);
    // JSON.parse rounds etcd's 64-bit ids. The document's own parser keeps their digits, as text.
    return new Document(intake.contextFor(file.path), {
      text,
      line: 1,
      value: /\d{16}/.test(text) ? undefined : value,
    });
  } catch {
    return undefined;
  }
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

/** Records the firing ones among Prometheus's or Alertmanager's alerts. Namesakes are numbered: `TargetDown-2`. */
export function recordAlerts(intake: Intake, alerts: readonly Document[]): void {
  const counts = new Map<string, number>();
  for (const alert of alerts) {
    const name = alert.peek('labels', 'alertname');
    if (!name || (alert.peek('state') ?? 'firing') !== 'firing') continue;
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    recordObject(intake, alert, ref(Kinds.Alert, count > 1 ? `${name}-${count}` : name));
  }
}

/** Prometheus's answer is mostly rules, on one line. Only its `alerts` arrays are cut out and parsed. */
export async function readPrometheusAlerts(intake: Intake, file: InputFile): Promise<Outcome> {
  const bytes = await file.whole();
  const alerts: Document[] = [];
  let line = 1;
  let counted = 0;
  const text = bytes.toString('latin1');
  const array = /"alerts": ?(?=\[\s*\{)/g;
  while (array.test(text)) {
    line += countNewlines(bytes, counted, array.lastIndex);
    counted = array.lastIndex;
    const [part] = splitDocuments(bytes.subarray(counted), intake.contextFor(file.path), line);
    if (part?.type !== 'list' || !part.intact) break;
    for (const item of part.items) {
      alerts.push(item);
      array.lastIndex += item.text.length;
    }
  }
  recordAlerts(intake, alerts);
  return 'read';
}
