const NAME = String.raw`[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}`;
/** The most telling first: a failed look-up goes on to name the DNS server. */
const HOST_PATTERNS = [
  String.raw`(?:lookup|ENOTFOUND|UnknownHostException:) (${NAME})`,
  String.raw`(?:dial tcp|ECONNREFUSED|ETIMEDOUT|[Cc]onnect(?:ion|ing)? to) (${NAME}):\d`,
  String.raw`(?:server (?:at|on)|host(?: name)?) ["'](${NAME})["':]`,
].map((source) => new RegExp(source));

/** The host that a connection error names, if it is the same host wherever the caller runs. */
export function remoteHostIn(texts: readonly string[]): string | undefined {
  const host = texts.flatMap((text) => HOST_PATTERNS.flatMap((pattern) => pattern.exec(text)?.[1] ?? []))[0];
  return host?.includes('.') && !/^(127|0)\./.test(host) ? host : undefined;
}
