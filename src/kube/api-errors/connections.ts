import { allMatches } from './all-matches.ts';
import type { ErrorFields, Form, Meaning, ServiceName } from './types.ts';

const HOST = '(?<host>[a-zA-Z0-9][\\w.-]{0,252})';
const IP = '(?<ip>\\d{1,3}(?:\\.\\d{1,3}){3}|\\[[0-9a-f:]{2,45}\\])';
const PORT = '(?<port>\\d{1,5})';
const URL_HOST = /\b[a-z]{2,12}:\/\/(?:[^\s/@"]{1,200}@)?([\w.-]{1,253})/g;

/** The host of the request that an error is about: the last URL before it. */
const hostBefore = (before: string) => allMatches(URL_HOST, before).at(-1)?.[1];

/** Reads `name.namespace.svc`, with or without the cluster's domain and a pod's own label. */
export function serviceNamedBy(host: string): Required<ServiceName> | undefined {
  const [, name, namespace] = /(?:^|\.)([a-z0-9-]{1,63})\.([a-z0-9-]{1,63})\.svc(?:\.|$)/.exec(host) ?? [];
  return name && namespace ? { name, namespace } : undefined;
}

function serviceCalledIn(text: string): ServiceName | undefined {
  const [first] = allMatches(URL_HOST, text);
  return serviceNamedBy(first?.[1] ?? '');
}

/** Calls that the API server makes on a caller's behalf. */
export const GATES: readonly Form[] = [
  {
    literals: ['failed calling webhook', 'failed calling admission webhook'],
    pattern: /failed calling (?:admission )?webhook "(?<webhook>[^"]{1,253})"/g,
    read: ({ webhook = '' }, { after }) => ({
      type: 'webhook-failed',
      webhook,
      service: serviceCalledIn(after),
      causes: [],
    }),
  },
  {
    literals: ['conversion webhook for'],
    pattern: /conversion webhook for (?<group>[a-z0-9.-]{1,253})\/(?<version>\w{1,20}), Kind=(?<kind>\w{1,63}) failed/g,
    read: ({ group = '', version = '', kind = '' }, { after }) => ({
      type: 'conversion-failed',
      group,
      version,
      kind,
      service: serviceCalledIn(after),
      causes: [],
    }),
  },
];

type How = ErrorFields['unreachable']['how'];

const unreachable = (how: How, pattern: string, ...literals: string[]): Form => ({
  literals,
  pattern: new RegExp(pattern, 'g'),
  read: ({ host, ip, port }, { before }): Meaning | [] => {
    const address = ip?.replace(/[[\]]/g, '');
    const name = host?.replace(/\.$/, '') ?? hostBefore(before) ?? address;
    return name ? { type: 'unreachable', host: name, ip: address, port: port ? Number(port) : undefined, how } : [];
  },
});

const DIAL = `dial tcp[46]? (?:${IP}|${HOST}):${PORT}: (?:connect: |getsockopt: )?`;
const POOL = `ConnectionPool\\(host='${HOST}', port=${PORT}\\).{0,400}?`;
const LIBPQ = `connection to server at "${HOST}"(?: \\(${IP}\\))?, port ${PORT} failed: `;

/** A connection that failed, as Go, Node, Java, Python, libpq, curl and nginx word it. */
export const CONNECTIONS: readonly Form[] = [
  {
    literals: ['no endpoints available for service'],
    pattern: /no endpoints available for service "(?:https?:)?(?<name>[a-z0-9-]{1,63})[^"]{0,70}"/g,
    read: ({ name = '' }, { before }) => {
      const called = serviceNamedBy(hostBefore(before) ?? '');
      return { type: 'no-endpoints', service: called?.name === name ? called : { name } };
    },
  },
  unreachable(
    'refused',
    `${DIAL}(?:connection refused|operation not permitted)`,
    'connection refused',
    'connect: operation not',
  ),
  unreachable('timeout', `${DIAL}(?:i/o timeout|connection timed out)`, 'i/o timeout', 'connection timed out'),
  unreachable(
    'no-route',
    `${DIAL}(?:no route to host|network is unreachable)`,
    'no route to host',
    'network is unreachable',
  ),
  unreachable('no-such-host', `lookup ${HOST}(?: on \\S{1,60})?: no such host`, 'no such host'),
  unreachable(
    'dns-failure',
    `lookup ${HOST}(?: on \\S{1,60})?: (?:server misbehaving|(?:(?:read|dial|write) (?:udp|tcp) \\S{1,120} (?:\\w{1,10}: )?)?(?:i/o timeout|connection refused))`,
    'server misbehaving',
    'i/o timeout',
    'connection refused',
  ),
  unreachable(
    'timeout',
    `"https?://${HOST}(?::${PORT})?[^"\\s]{0,400}": (?:context deadline exceeded|net/http: request canceled while waiting for connection)`,
    'context deadline exceeded',
    'while waiting for connection',
  ),
  unreachable('refused', `ECONNREFUSED ${IP}:${PORT}`, 'ECONNREFUSED'),
  unreachable('timeout', `ETIMEDOUT ${IP}:${PORT}`, 'ETIMEDOUT'),
  unreachable('no-such-host', `getaddrinfo ENOTFOUND ${HOST}`, 'ENOTFOUND'),
  unreachable('dns-failure', `getaddrinfo EAI_AGAIN ${HOST}`, 'EAI_AGAIN'),
  unreachable('refused', `Connection to ${HOST}:${PORT} refused`, 'Connection to '),
  unreachable('refused', `Connection refused: ${HOST}?/${IP}:${PORT}`, 'Connection refused'),
  unreachable('no-such-host', `UnknownHostException: ${HOST}`, 'UnknownHostException'),
  unreachable('refused', `${POOL}Connection refused`, 'ConnectionPool('),
  unreachable('no-such-host', `${POOL}Name or service not known`, 'ConnectionPool('),
  unreachable('refused', `connecting to ${HOST}:${PORT}\\. Connection refused`, 'Connection refused'),
  unreachable('refused', `${LIBPQ}Connection refused`, 'Connection refused'),
  unreachable('timeout', `${LIBPQ}(?:Connection timed out|timeout expired)`, 'connection to server at'),
  unreachable(
    'no-such-host',
    `(?:could not translate host name|host not found in upstream) "${HOST}`,
    'translate host name',
    'not found in upstream',
  ),
  unreachable(
    'refused',
    `Failed to connect to ${HOST} port ${PORT}[^:]{0,30}: (?:Connection refused|Could)`,
    'Failed to connect to',
  ),
  unreachable('no-such-host', `Could not resolve host: ${HOST}`, 'not resolve host'),
  {
    literals: ['x509: certificate'],
    pattern:
      /x509: certificate (?:(?<unknown>signed by unknown authority)|(?<name>is (?:not )?valid for)|has expired or is not yet valid(?:: current time \S{1,40} is (?<early>before)?)?)/g,
    read: ({ unknown, name, early }, { before }) => ({
      type: 'certificate',
      why: unknown ? 'unknown-authority' : name ? 'wrong-name' : early ? 'not-yet-valid' : 'expired',
      host: /route hostname ([\w.-]{1,253}): $/.exec(before)?.[1] ?? hostBefore(before),
    }),
  },
  {
    literals: ['x509: cannot validate'],
    pattern: /x509: cannot validate certificate for (?<host>[\w.:]{1,45}) because/g,
    read: ({ host }) => ({ type: 'certificate', why: 'wrong-name', host }),
  },
];
