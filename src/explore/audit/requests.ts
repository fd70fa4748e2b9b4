// Turns an audit log into requests. Bodies and query strings, which may hold credentials, go no further.
import { isAscii } from 'node:buffer';
import { isRecord, NEWLINE, tryJson } from '../../documents/index.ts';
import type { LogSink } from '../../formats/intake.ts';
import { parseDuration } from '../../kube/durations.ts';
import { isLongRunning } from '../../views/audit-lines.ts';

export interface Request {
  /** Of its arrival, in milliseconds since the epoch. */
  time: number;
  user: string;
  /** The user that it impersonated. */
  as?: string;
  verb: string;
  /** `plural.group/subresource`, or the path of a request that names no resource. */
  resource: string;
  namespace?: string;
  name?: string;
  code?: number;
  /** In milliseconds. Left out for a watch and the like, which stay open as long as the client wants. */
  latency?: number;
  /** The part of the server that took most of a slow request's time. */
  waitedFor?: string;
  file: string;
  line: number;
}

/** The API server takes no body over 3 MB, and an entry holds two. */
const MAX_LINE = 8 * 2 ** 20;
const MAX_FIELD = 1024;
const LATENCY = 'apiserver.latency.k8s.io/';

const recordAt = (value: unknown) => (isRecord(value) ? value : {});
const textAt = (value: unknown) =>
  typeof value === 'string' && value !== '' && value.length <= MAX_FIELD ? value : undefined;

function waitedFor(annotations: Record<string, unknown>, latency: number): string | undefined {
  const isMost = ([key, value]: [string, unknown]) =>
    key.startsWith(LATENCY) && key !== `${LATENCY}total` && (parseDuration(textAt(value) ?? '') ?? 0) > latency / 2;
  return Object.entries(annotations).find(isMost)?.[0].slice(LATENCY.length);
}

function toRequest(entry: Record<string, unknown>, file: string, line: number): Request | undefined {
  const target = recordAt(entry.objectRef);
  const [verb, plural, group, subresource] = [entry.verb, target.resource, target.apiGroup, target.subresource].map(
    textAt,
  );
  const time = Date.parse(textAt(entry.requestReceivedTimestamp) ?? '');
  if (!verb || Number.isNaN(time)) return undefined;
  const took = Date.parse(textAt(entry.stageTimestamp) ?? '') - time;
  const latency = isLongRunning(verb, subresource) || Number.isNaN(took) ? undefined : took;
  const { code } = recordAt(entry.responseStatus);
  return {
    time,
    user: textAt(recordAt(entry.user).username) ?? 'unknown',
    as: textAt(recordAt(entry.impersonatedUser).username),
    verb,
    resource: plural
      ? plural + (group ? `.${group}` : '') + (subresource ? `/${subresource}` : '')
      : (textAt(entry.requestURI)?.split('?')[0] ?? 'unknown'),
    namespace: textAt(target.namespace),
    name: textAt(target.name),
    code: typeof code === 'number' ? code : undefined,
    latency,
    waitedFor: latency && latency > 500 ? waitedFor(recordAt(entry.annotations), latency) : undefined,
    file,
    line,
  };
}

/** Calls `take` once for each request, and with `undefined` for a line that cannot be read. */
export function requestReader(file: string, firstLine: number, take: (request: Request | undefined) => void): LogSink {
  let unfinished: Buffer = Buffer.alloc(0);
  let number = firstLine;
  function read(text: string) {
    const line = number++;
    if (text.trim() === '') return;
    const entry = recordAt(tryJson(text.slice(text.indexOf('{'))));
    // The earlier stages would count a request twice.
    if (entry.stage !== 'RequestReceived' && entry.stage !== 'ResponseStarted') take(toRequest(entry, file, line));
  }
  return {
    write(chunk) {
      const end = chunk.lastIndexOf(NEWLINE);
      const start = end < 0 ? chunk.length : chunk.indexOf(NEWLINE);
      if (unfinished.length < MAX_LINE) unfinished = Buffer.concat([unfinished, chunk.subarray(0, start)]);
      if (end < 0) return;
      read(unfinished.toString());
      const lines = chunk.subarray(start + 1, end);
      if (end > start) for (const text of lines.toString(isAscii(lines) ? 'latin1' : 'utf8').split('\n')) read(text);
      unfinished = chunk.subarray(end + 1);
    },
    end() {
      read(unfinished.toString());
    },
  };
}
