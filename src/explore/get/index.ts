import { dump } from 'js-yaml';
import { isKind, kindKey, type Cluster, type KindInfo, type KubeObject } from '../../contract/index.ts';
import { Ago, isRecord } from '../../documents/index.ts';
import { InputError } from '../../input/index.ts';
import { formatAge } from '../../kube/durations.ts';
import { Kinds } from '../../kube/kinds.ts';
import type { Selector } from '../../kube/selectors.ts';
import { redact, type Redactor } from '../../redact/index.ts';
import { selects } from '../../views/selectors.ts';
import { explainAbsence, findKind, findRef } from '../find.ts';
import { formatTable } from '../table.ts';
import { NONE, show, showAge, UNKNOWN } from './cells.ts';
import { columnsOf } from './columns.ts';
import { maskedValue } from './masked-value.ts';

export const GET_OUTPUTS = ['wide', 'yaml', 'json', 'name'] as const;

export interface GetQuery {
  /** `pods`, `deploy,rs`, `all` or `pod/web`. */
  readonly resources: string;
  readonly name?: string;
  /** Without one, all namespaces. */
  readonly namespace?: string;
  readonly selector?: Selector;
  readonly output?: (typeof GET_OUTPUTS)[number];
  readonly showLabels?: boolean;
  /** Without one, nothing is masked. */
  readonly redactor?: Redactor;
}

export interface Answer {
  readonly output: string;
  /** What the output cannot say for itself, such as that the list may be incomplete. */
  readonly remarks: readonly string[];
}

const ALL = 'pods,replicationcontrollers,services,daemonsets,deployments,replicasets,statefulsets,hpa,cronjobs,jobs';

/** `kubectl get`, over a capture. */
export function get(cluster: Cluster, query: GetQuery): Answer {
  const [resources = '', name = query.name] = query.resources.split('/');
  const kinds = (resources === 'all' ? ALL : resources).split(',').map((resource) => findKind(cluster, resource));
  const groups = kinds.map((kind) => ({ kind, objects: select(cluster, kind, { ...query, name }) }));
  const objects = groups.flatMap((group) => group.objects);
  const remarks = name ? [] : remarksOn(cluster, resources === 'all' && objects.length > 0 ? [] : groups, query);

  if (query.output === 'name') return { output: formatTable(objects.map((object) => [typedName(object)])), remarks };
  if (query.output === 'yaml' || query.output === 'json') {
    const partial = objects.some((object) => !object.root.complete)
      ? ['The input shows only some fields; the rest are unknown.']
      : [];
    return { output: serialise(objects, Boolean(name), query), remarks: [...remarks, ...partial] };
  }
  const tables = groups
    .filter((group) => group.objects.length > 0)
    .map(({ kind, objects }) =>
      isKind(kind, Kinds.Event)
        ? eventRows(cluster, objects, query)
        : rows(cluster, kind, objects, query, kinds.length > 1),
    );
  const mask = (cell: string) => (query.redactor ? redact(cell, query.redactor) : cell);
  return { output: tables.map((table) => formatTable(table.map((row) => row.map(mask)))).join('\n'), remarks };
}

function select(cluster: Cluster, kind: KindInfo, { name, namespace, selector = [] }: GetQuery): KubeObject[] {
  if (name) {
    const wanted = findRef(cluster, kind, name, namespace);
    const object = cluster.get(wanted);
    if (!object) throw new InputError(explainAbsence(cluster, wanted));
    return [object];
  }
  const scope = kind.namespaced ? namespace : undefined;
  const all = isKind(kind, Kinds.Event)
    ? cluster.events({ namespace: scope }).map((event) => event.object)
    : cluster.list(kind, scope);
  return all.filter((object) => selects(selector, object));
}

function remarksOn(
  cluster: Cluster,
  groups: readonly { kind: KindInfo; objects: KubeObject[] }[],
  { namespace, selector }: GetQuery,
): string[] {
  return groups.flatMap(({ kind, objects }) => {
    const scope = kind.namespaced ? namespace : undefined;
    const where = scope ? ` in namespace ${scope}` : '';
    const undecided = selector
      ? cluster.list(kind, scope).filter((object) => selects(selector, object) === undefined)
      : [];
    if (undecided.length > 0)
      return `The labels of ${undecided.length} ${kind.plural} are not shown, so they are left out.`;
    if (cluster.listing(kind, scope)) return objects.length > 0 ? [] : `No ${kind.plural} found${where}.`;
    return objects.length > 0 || selector
      ? `The input does not prove that these are all the ${kind.plural}${where}.`
      : `No ${kind.plural} were collected${where}: the input does not show whether there are any.`;
  });
}

const typedName = (object: KubeObject) => `${kindKey(object).toLowerCase()}/${object.name}`;

function rows(
  cluster: Cluster,
  kind: KindInfo,
  objects: readonly KubeObject[],
  query: GetQuery,
  isMixed: boolean,
): string[][] {
  const { columns, wide } = columnsOf(cluster, kind, objects[0]?.at('apiVersion').string());
  const cells = Object.entries({
    ...(kind.namespaced && !query.namespace && { NAMESPACE: (object: KubeObject) => object.namespace ?? '' }),
    NAME: (object: KubeObject) => (isMixed ? typedName(object) : object.name),
    ...columns,
    ...(query.output === 'wide' && wide),
    ...(query.showLabels && { LABELS: labelsOf }),
  } satisfies typeof columns as typeof columns);
  return [
    cells.map(([heading]) => heading),
    ...objects.map((object) => cells.map(([, cell]) => cell(object, cluster))),
  ];
}

function labelsOf(object: KubeObject): string {
  const labels = object.at('metadata.labels');
  return labels.unknown
    ? UNKNOWN
    : labels
        .entries()
        .map(([key, value]) => `${key}=${show(value)}`)
        .join() || NONE;
}

function eventRows(cluster: Cluster, objects: readonly KubeObject[], { namespace, output }: GetQuery): string[][] {
  const chosen = new Set(objects);
  const events = cluster.events({ namespace }).filter((event) => chosen.has(event.object));
  const table = events.map((event) => [
    event.object.namespace ?? '',
    showAge(event),
    event.isWarning ? 'Warning' : 'Normal',
    event.reason,
    `${event.about.kind.toLowerCase()}/${event.about.name}`,
    event.message,
    showAge(event.first),
    String(event.count),
  ]);
  const headings = ['NAMESPACE', 'LAST SEEN', 'TYPE', 'REASON', 'OBJECT', 'MESSAGE', 'FIRST SEEN', 'COUNT'];
  return [headings, ...table].map((row) => row.slice(namespace ? 1 : 0, output === 'wide' ? undefined : -2));
}

function serialise(objects: readonly KubeObject[], isSingle: boolean, { output, redactor }: GetQuery): string {
  const items = objects.map((object) => (redactor ? maskedValue(object, valueOf(object), redactor) : valueOf(object)));
  const value = isSingle && items.length === 1 ? items[0] : { apiVersion: 'v1', items, kind: 'List' };
  // Both escape control characters, so nothing here can drive the terminal.
  if (output === 'yaml') return dump(value, { noArrayIndent: true, noRefs: true, lineWidth: -1, quotingType: '"' });
  return `${JSON.stringify(value, undefined, 4).replace(/[\u007f-\u009f]/g, (c) => `\\u00${c.charCodeAt(0).toString(16)}`)}\n`;
}

/** Typed lists and table rows leave out what their context says. */
function valueOf(object: KubeObject): unknown {
  const text = JSON.stringify(object.root.value, (_, value: unknown) =>
    value instanceof Ago ? `${formatAge(value.milliseconds)} ago` : value,
  );
  const value: unknown = JSON.parse(text);
  if (!isRecord(value)) return value;
  const metadata = {
    ...(isRecord(value.metadata) && value.metadata),
    name: object.name,
    ...(object.namespace && { namespace: object.namespace }),
  };
  return { ...(!value.kind && { kind: object.kind }), ...value, metadata };
}
