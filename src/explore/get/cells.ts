import type { Cluster, Field, KubeObject, Moment } from '../../contract/index.ts';
import { formatAge } from '../../kube/durations.ts';
import type { Kinds } from '../../kube/kinds.ts';
import { formatSelector } from '../../kube/selectors.ts';
import { conditionOf } from '../../views/conditions.ts';
import { selectorAt } from '../../views/selectors.ts';

export type Cell = (object: KubeObject, cluster: Cluster) => string;

/** Cells by heading, in order. Those under `wide` are added by `-o wide`. */
export interface Columns {
  readonly columns: Readonly<Record<string, Cell>>;
  readonly wide?: Readonly<Record<string, Cell>>;
}

export const NONE = '<none>';
/** For what the input does not show. */
export const UNKNOWN = '<unknown>';

export function show(field: Field, whenAbsent = ''): string {
  if (!field.exists) return field.unknown ? UNKNOWN : whenAbsent;
  return field.string() ?? JSON.stringify(field.value);
}

export function showAge(moment: Moment): string {
  const age = moment.age();
  return age === undefined ? UNKNOWN : formatAge(age);
}

export const at =
  (path: string, whenAbsent = ''): Cell =>
  (object) =>
    show(object.at(path), whenAbsent);

export const count = (path: string): Cell => at(path, '0');

export const ratio =
  (part: Cell, whole: Cell): Cell =>
  (object, cluster) =>
    `${part(object, cluster)}/${whole(object, cluster)}`;

export const size =
  (...paths: string[]): Cell =>
  (object) =>
    paths.some((path) => object.at(path).unknown)
      ? UNKNOWN
      : String(paths.reduce((sum, path) => sum + object.at(path).items().length + object.at(path).entries().length, 0));

/** One text for each item of a list, joined by commas. */
export const each =
  (path: string, text: (item: Field) => string, whenEmpty = NONE): Cell =>
  (object) =>
    object.at(path).unknown ? UNKNOWN : object.at(path).items().map(text).filter(Boolean).join() || whenEmpty;

export const keyOf = (key: string) => (item: Field) => show(item.key(key));

export const selector =
  (path: string): Cell =>
  (object) =>
    object.at(path).unknown ? UNKNOWN : formatSelector(selectorAt(object.at(path)) ?? []) || NONE;

export const statusOf =
  (type: string): Cell =>
  (object) =>
    conditionOf(object, type)?.status ?? '';

/** Cells by the key of a kind in `Kinds`. */
export type ColumnsByKind = Partial<Record<keyof typeof Kinds, Columns>>;

export const AGE: Cell = (object) => showAge(object.at('metadata.creationTimestamp'));
export const CREATED_AT = at('metadata.creationTimestamp');

export const joined =
  (first: string, second: string): Cell =>
  (object) =>
    [show(object.at(first)), show(object.at(second))].filter(Boolean).join('/');
