import { isAddress, isInRange } from './addresses.ts';

/**
 * The entry of a `NO_PROXY` list that lets a request go direct, by the rules of Go's HTTP client: `example.com` covers
 * itself and its subdomains, `.example.com` only the subdomains, and a range only hosts given as an address.
 */
export function bypassFor(noProxy: string, host: string, port?: number): string | undefined {
  const name = host.toLowerCase();
  if (name === 'localhost' || isInRange(name, '127.0.0.0/8') || isInRange(name, '::1')) return 'localhost';
  return noProxy
    .split(',')
    .map((entry) => entry.trim())
    .find((entry) => covers(entry.toLowerCase(), name, port));
}

function covers(entry: string, host: string, port: number | undefined): boolean {
  if (entry === '*') return true;
  if (entry.includes('/') || isAddress(entry)) return isInRange(host, entry);
  const [, bracketed, plain, onlyPort] = /^(?:\[([^\]]+)\]|([^:]+))(?::(\d+))?$/.exec(entry) ?? [];
  const pattern = (bracketed ?? plain)?.replace(/^\*\./, '.');
  if (!pattern || (onlyPort !== undefined && Number(onlyPort) !== port)) return false;
  if (isAddress(host)) return isInRange(host, pattern);
  return pattern.startsWith('.') ? host.endsWith(pattern) : host === pattern || host.endsWith(`.${pattern}`);
}
