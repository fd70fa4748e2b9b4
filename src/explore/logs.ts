import { readCapture, type CaptureOptions } from '../capture.ts';
import type { ClusterModel } from '../cluster/index.ts';
import { isKind, listed, nameOf, objectKey, type Log, type ObjectRef } from '../contract/index.ts';
import type { SourceFile } from '../documents/index.ts';
import { DEFAULT_LIMITS, InputError, type Input } from '../input/index.ts';
import { Kinds } from '../kube/kinds.ts';
import type { Selector } from '../kube/selectors.ts';
import type { Redactor } from '../redact/index.ts';
import { logsUnder, writerOf } from '../views/logs.ts';
import { podsSelectedBy } from '../views/pods.ts';
import { chooseCluster, explainAbsence, findKind, findRef } from './find.ts';
import { LogPrinter } from './log-printer.ts';

export interface LogQuery {
  /** A pod's name, or `kind/name` of a workload or node. */
  readonly target?: string;
  readonly cluster?: string;
  readonly namespace?: string;
  readonly container?: string;
  readonly selector?: Selector;
  readonly previous?: boolean;
  readonly tail?: number;
  /** Milliseconds before the capture. */
  readonly since?: number;
  readonly matches?: (line: string) => boolean;
  /** Without one, nothing is masked. */
  readonly redactor?: Redactor;
}

const logKey = (source: SourceFile, firstLine: number) => `${source.input}:${firstLine}:${source.path}`;

/** Streams the chosen logs to `print`. No log is ever held, so choosing by pod or time takes a pass of its own first. */
export async function printLogs(
  input: Input,
  query: LogQuery,
  options: CaptureOptions,
  print: (text: string) => void,
): Promise<void> {
  const {
    target,
    cluster: clusterName,
    namespace,
    container,
    selector,
    previous,
    since,
    tail,
    matches,
    redactor,
  } = query;
  const isChoosy = [target, clusterName, namespace, container, selector, previous, since].some(
    (value) => value !== undefined,
  );
  const cluster = isChoosy ? chooseCluster((await readCapture([input], options)).clusters, clusterName) : undefined;
  if (since !== undefined && !cluster?.now)
    throw new InputError('The input shows no capture time for --since to count from.');

  const chosen =
    cluster &&
    new Map(chooseLogs(cluster, query).map((log) => [logKey(log.record.source, log.record.scanned.firstLine), log]));
  const filter = {
    matches,
    tail,
    redactor,
    since: since !== undefined && cluster?.now ? cluster.now.time - since : undefined,
    maxLineLength: options.limits?.maxLineBytes ?? DEFAULT_LIMITS.maxLineBytes,
  };
  await readCapture([input], {
    ...options,
    onLog({ source, firstLine }) {
      const log = chosen?.get(logKey(source, firstLine));
      if (chosen && !log) return undefined;
      const prefix = log && (chosen?.size ?? 0) > 1 ? `[${labelOf(log)}] ` : '';
      return new LogPrinter(filter, firstLine, (line) => (matches ? `${source.path}:${line}:` : prefix), print);
    },
  });
}

function labelOf({ origin: { pod, container, unit }, file }: Log): string {
  return pod ? ['pod', pod, container].filter(Boolean).join('/') : (unit ?? file);
}

function chooseLogs(cluster: ClusterModel, query: LogQuery) {
  const { namespace, container, previous, matches } = query;
  const writer = query.target === undefined ? undefined : findWriter(cluster, query.target, namespace);
  const pods = query.selector && new Set(podsSelectedBy(cluster, query.selector, namespace).map(objectKey));
  const ofWriter =
    writer && new Set(isKind(writer, Kinds.Node) ? journalsOf(cluster, writer) : logsUnder(cluster, writer));
  const candidates = cluster.logs.filter((log) => {
    const author = writerOf(log);
    if (pods && !(author && pods.has(objectKey(author)))) return false;
    return ofWriter ? ofWriter.has(log) : !namespace || log.origin.namespace === namespace;
  });
  // A search looks through every run and rotation; reading, as in kubectl, takes one.
  const logs = candidates
    .filter(({ origin }) => !container || origin.container === container)
    .filter(({ origin }) =>
      previous ? origin.previous : matches !== undefined || !(origin.previous || origin.rotated),
    );
  if (logs.length > 0) return logs;

  if (writer && candidates.length === 0 && !cluster.get(writer)) throw new InputError(explainAbsence(cluster, writer));
  const others = [
    ...new Set(candidates.map(({ origin }) => `${origin.container ?? 'a log'}${origin.previous ? ' (previous)' : ''}`)),
  ];
  const subject = writer ? ` of ${nameOf(writer)}` : '';
  throw new InputError(
    `No such log${subject} was collected, or it is empty.${others.length > 0 ? ` There is: ${listed(others, 8)}.` : ''}`,
  );
}

const journalsOf = (cluster: ClusterModel, node: ObjectRef): Log[] =>
  cluster.logs.filter(({ origin }) => origin.type === 'journal' && origin.node === node.name);

function findWriter(cluster: ClusterModel, target: string, namespace: string | undefined): ObjectRef {
  const [name = '', resource = 'pod'] = target.split('/').reverse();
  const writers = cluster.logs.flatMap((log) => writerOf(log) ?? []);
  return findRef(cluster, findKind(cluster, resource), name, namespace, writers);
}
