interface Address {
  readonly bits: 32 | 128;
  readonly value: bigint;
}

function parseV4(text: string): Address | undefined {
  const octets = /^(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.(\d{1,3})$/.exec(text)?.slice(1).map(BigInt);
  if (!octets || octets.some((octet) => octet > 255n)) return undefined;
  return { bits: 32, value: octets.reduce((sum, octet) => (sum << 8n) | octet) };
}

function parseV6(text: string): Address | undefined {
  if (!/^[\da-f:]{2,39}$/i.test(text)) return undefined;
  const [head = [], tail, extra] = text.split('::').map((half) => (half ? half.split(':') : []));
  const zeros = tail ? 8 - head.length - tail.length : 0;
  const groups = [...head, ...Array<string>(Math.max(0, zeros)).fill('0'), ...(tail ?? [])];
  if (extra || groups.length !== 8 || groups.some(({ length }) => length === 0 || length > 4)) return undefined;
  return { bits: 128, value: groups.reduce((sum, group) => (sum << 16n) | BigInt(`0x${group}`), 0n) };
}

const parseAddress = (text: string) => parseV4(text) ?? parseV6(text);

export const isAddress = (text: string): boolean => parseAddress(text) !== undefined;

/** Whether an IPv4 or IPv6 address lies in a CIDR range, or equals a bare address. */
export function isInRange(address: string, range: string): boolean {
  const [base = '', prefix] = range.split('/');
  const [ip, network] = [parseAddress(address), parseAddress(base)];
  if (!ip || ip.bits !== network?.bits || (prefix !== undefined && !/^\d{1,3}$/.test(prefix))) return false;
  const hostBits = BigInt(ip.bits - Number(prefix ?? ip.bits));
  return hostBits >= 0n && ip.value >> hostBits === network.value >> hostBits;
}

const PRIVATE_RANGES = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', 'fc00::/7'];

export const isPrivateAddress = (address: string): boolean => PRIVATE_RANGES.some((range) => isInRange(address, range));
