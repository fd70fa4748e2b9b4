/** In order: a registry that hides private repositories says "does not exist" and "denied" in one breath. */
const FAILURES = {
  'invalid-name': /InvalidImageName|invalid reference format|couldn't parse image|Failed to apply default image tag/i,
  'never-pulled': /ErrImageNeverPull|pull policy of Never/,
  'disk-full': /no space left on device/,
  'rate-limit': /toomanyrequests|too many requests|pull rate limit|pull QPS exceeded/i,
  trust: /x509: |server gave HTTP response to HTTPS client/,
  policy: /is blocked in|signature was required|rejected by policy|SignatureValidationFailed|Source image rejected/,
  architecture: /no image found in (manifest list|image index)|no match for platform|no matching manifest for/,
  credentials:
    /unauthorized|authentication required|access denied|resource is denied|no basic auth|invalid username|403 Forbidden|denied: /i,
  network:
    /no such host|i\/o timeout|connection refused|connection reset|no route to host|network is unreachable|server misbehaving|proxyconnect|deadline exceeded|handshake timeout|Client\.Timeout|Service Unavailable|Bad Gateway/,
  'not-found': /manifest unknown|name unknown|not found|NotFound/i,
} as const;

export type PullFailure = keyof typeof FAILURES;

/** Why a pull failed, and the words that say so, from CRI-O's, containerd's or Docker's message. */
export function classifyPullError(message: string): { failure: PullFailure; words: string } | undefined {
  // Where there are mirrors the source is expected to be out of reach, so the mirror's answer is the one that counts.
  const mirrors = message.indexOf('Mirrors also failed');
  const end = message.lastIndexOf(']): ');
  const answer = mirrors >= 0 && end > mirrors ? message.slice(mirrors, end) : message;
  const text = answer.replace(/image "[^" ]{1,500}"/g, '');
  for (const failure of Object.keys(FAILURES) as PullFailure[]) {
    const words = FAILURES[failure].exec(text)?.[0];
    if (words) return { failure, words };
  }
  return undefined;
}
