import type { Records } from '../cluster/index.ts';
import { isKind, ref, type GroupKind, type ObjectRef } from '../contract/index.ts';
import type { Document, Part } from '../documents/index.ts';
import { Kinds } from '../kube/kinds.ts';
import { groupOf } from '../kube/names.ts';
import type { Intake } from './intake.ts';

export interface Observed {
  readonly objects: readonly ObjectRef[];
  /** The kind that a typed list such as `PodList` names, or else the one that was expected. */
  readonly kind: GroupKind | undefined;
  /** It is a list, it ends as it should, and every item was recognised. Whether it was filtered only the format knows. */
  readonly isWholeList: boolean;
}

/** Records the objects of one top-level value. `expected` is for collectors that leave out `kind`. */
export function observe(intake: Intake, part: Part, expected?: GroupKind): Observed {
  const documents = part.type === 'list' ? part.items : [part.document];
  const kind = (part.type === 'list' ? kindOfItems(part.envelope) : undefined) ?? expected;
  const objects: ObjectRef[] = [];
  const unnamed: Document[] = [];
  for (const document of documents) {
    const object = identify(document, kind);
    if (object) objects.push(record(intake.recordsFor(document.context.source.path), document, object));
    else unnamed.push(document);
  }
  if (part.type === 'list' && objects.length > 0) {
    const { path } = part.opening.context.source;
    for (const { line } of unnamed) intake.skip(path, 'damaged', 'An item of the list has no kind or name.', line);
    if (!part.intact)
      intake.skip(path, 'damaged', 'The list is cut short, so it proves nothing absent.', documents.at(-1)?.line);
  }
  return { objects, kind, isWholeList: part.type === 'list' && part.intact && unnamed.length === 0 };
}

/** Records that a list holds every object of its kind: in one namespace, or in all. */
export function recordListing(records: Records, part: Part, kind: GroupKind, namespace?: string): void {
  if (part.type !== 'list') return;
  const { context, line } = part.opening;
  const evidence = { cite: () => part.opening.cite([]) };
  records.listings.push({ source: context.source, line, kind, namespace, confidence: 'proven', evidence });
}

function record(records: Records, document: Document, object: ObjectRef): ObjectRef {
  document.confidential = isKind(object, Kinds.Secret);
  records.observations.push({
    source: document.context.source,
    line: document.line,
    object,
    shown: document.root,
    document,
  });
  return object;
}

function kindOfItems({ kind, apiVersion }: Readonly<Record<string, unknown>>): GroupKind | undefined {
  if (typeof kind !== 'string' || !/.List$/.test(kind)) return undefined;
  return { group: groupOf(typeof apiVersion === 'string' ? apiVersion : ''), kind: kind.slice(0, -'List'.length) };
}

function identify(document: Document, expected: GroupKind | undefined): ObjectRef | undefined {
  const name = document.peek('metadata', 'name');
  const kind = document.peek('kind') || expected?.kind;
  const apiVersion = document.peek('apiVersion');
  if (!name || !kind) return undefined;
  return ref(
    { group: apiVersion ? groupOf(apiVersion) : expected?.group, kind },
    name,
    document.peek('metadata', 'namespace'),
  );
}
