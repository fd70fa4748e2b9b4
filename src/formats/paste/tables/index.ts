import { isDefined, isKind, type KindInfo } from '../../../contract/index.ts';
import { Sketch } from '../../../documents/index.ts';
import { Kinds } from '../../../kube/kinds.ts';
import { isMasked } from '../../../kube/names.ts';
import { eventObject } from '../events.ts';
import type { KindFinder } from '../../inventory/kind-finder.ts';
import type { PartialObject, Result } from '../partial-object.ts';
import { isSet, targetsOf, type Call } from '../kubectl.ts';
import type { Line } from '../text/line.ts';
import { labelsOf, momentOf, pairOf } from '../values.ts';
import type { Printer } from './columns.ts';
import { printerOfDefinition, printerOfKind, printerOfSpecification } from './custom.ts';
import { fitRow, rowOf, startOfRow, type Row } from './layout.ts';
import { foreignTo, hasMarkersOf, isCommon, kindOfRow, kindOfTable, printerOf } from './printers.ts';
import { looksLikeRow, readRows, type Table } from './table.ts';

const EVENT_LAYOUTS = [
  'LAST SEEN,TYPE,REASON,OBJECT,MESSAGE',
  'TYPE,REASON,OBJECT,MESSAGE',
  'LAST SEEN,TYPE,REASON,OBJECT,SUBOBJECT,SOURCE,MESSAGE,FIRST SEEN,COUNT,NAME',
];

/** Turns tables into sketches. `call` is the command that printed them, if that is known. */
export class TableReader {
  /** The one kind that the command asked for. */
  private readonly asked: KindInfo | undefined;
  private readonly headers = new Map<KindInfo, string[][]>();

  constructor(
    private readonly kinds: KindFinder,
    private readonly call: Call | undefined,
  ) {
    const [resource, ...others] = call?.verb === 'get' ? targetsOf(call).resources : [];
    const isOne = resource !== undefined && resource !== 'all' && others.length === 0;
    this.asked = call?.verb === 'events' ? Kinds.Event : isOne ? kinds.find(resource) : undefined;
  }

  /** `hinted` is the kind that the file is named after. */
  read(table: Table, hinted: KindInfo | undefined): Result {
    if (this.call && !/^(?:get|events)$/.test(this.call.verb)) return { objects: [] };
    const kind = this.kindOf(table) ?? hinted;
    const objects = table.rows.map((row) => this.readRow(row, kind));
    const result = resultOf(
      objects,
      table.rows.map(({ line }) => line),
    );
    // Of a kind that is not known, nothing was lost: the table is kept as text.
    const unread = kind || result.objects.length > 0 ? [...table.unread, ...result.unread] : [];
    return { ...result, unread, isWhole: result.isWhole && table.isWhole && kind === (this.asked ?? kind) };
  }

  /** Rows whose header was cut off or suppressed. Each is tried against the layouts of its kind. */
  readHeaderless(lines: readonly Line[]): Result {
    const specification = /^custom-columns=(.+)/.exec(this.call?.flags.get('output') ?? '')?.[1];
    if (specification) return this.readCustomColumns(lines, specification);
    const objects = lines.map((line) => {
      const prefix = /^(?:\S+\s+)?([a-z][a-z0-9.]*)\/\S/.exec(line.text)?.[1];
      const kind = this.asked ?? kindOfRow(line.text) ?? (prefix ? this.kinds.known(prefix) : undefined);
      const row = kind && this.fit(line, kind);
      return row && this.readRow(row, kind);
    });
    const result = resultOf(objects, lines);
    return result.objects.length > 0 ? result : { objects: [] };
  }

  /** The kind that a table is of, where its rows do not each say so. */
  private kindOf(table: Table): KindInfo | undefined {
    const { asked } = this;
    const { columns } = table;
    const shown = kindOfTable(table) ?? this.kinds.printing(columns);
    const printer = asked && printerOf(asked);
    if (!asked || !printer?.markers || hasMarkersOf(printer, columns)) return asked ?? shown;
    // `get machines` means another group on another cluster. A wholly different kind needs every column to say so.
    const other = shown && printerOf(shown);
    if (other?.markers && (shown?.kind === asked.kind || foreignTo(other, columns).length === 0)) return shown;
    const isAmbiguous =
      asked.group.includes('.') && !this.call?.operands[0]?.includes('.') && !this.kinds.definitionOf(asked);
    const foreign = foreignTo(printer, columns);
    const isForeign = foreign.length > 1 && columns.every((column) => isCommon(column) || foreign.includes(column));
    return isAmbiguous && isForeign ? { ...asked, group: '' } : asked;
  }

  private readCustomColumns(lines: readonly Line[], specification: string): Result {
    const { printer, headers } = printerOfSpecification(specification);
    const hasHeader = lines[0]?.text.trimStart().startsWith(`${pairOf(specification, ':')[0]} `);
    const table = readRows(lines, hasHeader ? 1 : 0, { columns: headers });
    const { asked } = this;
    const objects = table.rows.flatMap((row) => (asked && objectOfRow(row, asked, printer)) ?? []);
    return { objects, isWhole: table.isWhole && table.end === lines.length && headers.includes('NAME') };
  }

  private fit(line: Line, kind: KindInfo): Row | undefined {
    const { call } = this;
    const isAll = call && isSet(call, 'all-namespaces');
    const headers = this.headers.get(kind) ?? this.headersOf(kind);
    this.headers.set(kind, headers);
    const [best] = headers
      .flatMap((columns) => {
        const fit = fitRow(line.text, { columns });
        return fit && fit.cost <= columns.length + 1 ? { fit, columns } : [];
      })
      .sort((a, b) => a.fit.cost - b.fit.cost);
    if (best) return rowOf(line, best.columns, best.fit.values);
    const start = headers.map((columns) => startOfRow(line, columns)).find(Boolean);
    if (start) return start;

    // The name is worth having even where the other columns are unknown.
    const columns = [...(isAll && kind.namespaced ? ['NAMESPACE'] : []), 'NAME', 'OTHERS'];
    const isRow = call && (call.flags.get('output') === 'name' || /\s\d+[smhdy]\w*(?:\s|$)/.test(line.text));
    const fit = isRow ? fitRow(line.text, { columns }) : undefined;
    return fit && rowOf(line, columns, fit.values);
  }

  private headersOf(kind: KindInfo): string[][] {
    const { call } = this;
    const layouts = isKind(kind, Kinds.Event) ? EVENT_LAYOUTS : (this.printerFor(kind).layouts ?? []);
    const scopes = call ? [isSet(call, 'all-namespaces')] : [false, true];
    return layouts.flatMap((layout) =>
      scopes.map((isAll) => [
        ...(isAll && kind.namespaced ? ['NAMESPACE'] : []),
        ...layout.split(','),
        ...(call && isSet(call, 'show-labels') ? ['LABELS'] : []),
      ]),
    );
  }

  private readRow(row: Row, tableKind: KindInfo | undefined): PartialObject | undefined {
    if (tableKind && isKind(tableKind, Kinds.Event)) return this.readEvent(row);
    const [prefix, name] = pairOf(row.cells.get('NAME') ?? '', '/');
    const kind = name ? this.kinds.find(prefix) : tableKind;
    const object = kind && objectOfRow(row, kind, this.printerFor(kind));
    if (object?.sketch && this.call) setSelected(object.sketch, this.call);
    return object;
  }

  private readEvent({ line, cells }: Row): PartialObject | undefined {
    // Old versions print the event's own name, or none at all.
    const subject = cells.get('NAME')?.replace(/\.[0-9a-f]{11,16}$/, '') ?? '<unnamed>';
    const object = cells.get('OBJECT') ?? `${cells.get('KIND') ?? ''}/${subject}`;
    const [resource, name] = pairOf(object, '/');
    if (!resource || !name) return undefined;
    const { group, kind } = this.kinds.find(resource);
    return eventObject({
      line,
      about: { group, kind, name },
      namespace: cells.get('NAMESPACE'),
      type: cells.get('TYPE'),
      reason: cells.get('REASON'),
      message: cells.get('MESSAGE'),
      age: cells.get('LAST SEEN') ?? cells.get('LASTSEEN'),
      firstSeen: cells.get('FIRST SEEN'),
      count: cells.get('COUNT'),
      source: cells.get('SOURCE'),
      fieldPath: cells.get('SUBOBJECT'),
    });
  }

  private printerFor(kind: KindInfo): Printer {
    const definition = this.kinds.definitionOf(kind);
    return printerOf(kind) ?? (definition && printerOfDefinition(definition)) ?? printerOfKind(kind);
  }
}

/** `objects` has an entry for each of `lines`, which is unset where it could not be read. */
function resultOf(objects: readonly (PartialObject | undefined)[], lines: readonly Line[]) {
  const masked = new Set<string>();
  const read = objects.filter(isDefined).map((object) => {
    if (object.about || !(isMasked(object.name) || object.name.includes('xxxx'))) return object;
    // Rows that were masked alike are different objects, and any of them may be one that seems to be missing.
    const name = masked.has(object.name) ? `${object.name}-${object.line.number}` : object.name;
    masked.add(name);
    return { ...object, name };
  });
  const unread = lines.filter((line, at) => !objects[at] && looksLikeRow(line.text));
  return { objects: read, unread, isWhole: read.length === lines.length && masked.size === 0 };
}

function objectOfRow({ line, cells, columns }: Row, kind: KindInfo, printer: Printer): PartialObject | undefined {
  const name = cells.get('NAME')?.replace(/^.*\/| \(default\)$/g, '');
  if (!name) return undefined;
  const sketch = new Sketch(line)
    .set('metadata.creationTimestamp', momentOf(cells.get('AGE') ?? cells.get('CREATED AT')))
    .set('metadata.labels', labelsOf(cells.get('LABELS')));
  for (const [column, cell] of cells)
    if (Object.hasOwn(printer.columns, column)) printer.columns[column]?.(sketch, cell, cells);
  printer.finish?.(sketch, cells, columns);
  const namespace = cells.get('NAMESPACE');
  return { kind, name, namespace: namespace === '<none>' ? undefined : namespace, sketch, line };
}

/** Whatever a selector let through has what the selector asks for. */
function setSelected(object: Sketch, { flags }: Call): void {
  const equalities = (flag: string) =>
    (flags.get(flag)?.split(',') ?? []).flatMap((term) => {
      const [, key, value] = /^([\w./-]+)==?([\w.-]*)$/.exec(term) ?? [];
      return key ? [[key, value] as const] : [];
    });
  for (const [key, value] of equalities('selector')) object.set(['metadata', 'labels', key], value);
  for (const [path, value] of equalities('field-selector'))
    if (path === 'spec.nodeName') object.set(path, value || null);
}
