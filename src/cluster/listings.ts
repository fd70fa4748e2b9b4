import {
  compareText,
  groupBy,
  kindKey,
  objectKey,
  type GroupKind,
  type ObjectRef,
  type Proof,
} from '../contract/index.ts';
import type { Absence, Listing, Observation, Position } from './records.ts';

const scopeKey = (kind: GroupKind, namespace = ''): string => `${kindKey(kind)}/${namespace}`;

const proofOf = ({ confidence, evidence }: Listing): Proof => ({ confidence, evidence: evidence ? [evidence] : [] });

const byPosition = (a: Position, b: Position) => compareText(a.source.path, b.source.path) || b.line - a.line;

/** The best proof first, and the same one whatever order the files came in. */
const byStrength = (a: Listing, b: Listing) => compareText(b.confidence, a.confidence) || byPosition(a, b);

/** What the input proves not to exist. */
export class Listings {
  private readonly byScope: Map<string, Listing[]>;
  private readonly absences: Map<string, Absence[]>;
  /** Where each file shows for the last time that something does not exist. */
  private readonly lastLines = new Map<Position['source'], number>();

  constructor(
    readonly all: readonly Listing[],
    absences: readonly Absence[],
  ) {
    this.byScope = groupBy(all, ({ kind, namespace }) => scopeKey(kind, namespace));
    this.absences = groupBy(absences, ({ object }) => objectKey(object));
    for (const { source, line } of [...all, ...absences])
      this.lastLines.set(source, Math.max(line, this.lastLines.get(source) ?? 0));
  }

  completeness(kind: GroupKind, namespace?: string): Proof | undefined {
    const [best] = this.covering(kind, namespace).sort(byStrength);
    return best && proofOf(best);
  }

  isNotFound(object: ObjectRef): boolean {
    return this.absences.has(objectKey(object));
  }

  /** For an object that was never seen. */
  absence(object: ObjectRef): Proof | undefined {
    const notFound = this.absences.get(objectKey(object))?.toSorted(byPosition)[0];
    return notFound
      ? { confidence: 'proven', evidence: [notFound.evidence] }
      : this.completeness(object, object.namespace);
  }

  /** For an object that was seen, when the same file goes on to show that it is gone. */
  disappearance({ object, source, line }: Observation): Proof | undefined {
    const isLater = (other: Position) => other.source === source && other.line > line;
    if ((this.lastLines.get(source) ?? 0) <= line) return undefined;
    const notFound = this.absences.get(objectKey(object))?.find(isLater);
    if (notFound) return { confidence: 'proven', evidence: [notFound.evidence] };
    const listing = this.covering(object, object.namespace).find(isLater);
    return listing && proofOf(listing);
  }

  private covering(kind: GroupKind, namespace: string | undefined): Listing[] {
    const inNamespace = namespace ? this.byScope.get(scopeKey(kind, namespace)) : undefined;
    return [...(inNamespace ?? []), ...(this.byScope.get(scopeKey(kind)) ?? [])];
  }
}
