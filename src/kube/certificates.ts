import { X509Certificate } from 'node:crypto';

export interface Validity {
  /** Milliseconds since the epoch. */
  readonly notBefore: number;
  readonly notAfter: number;
}

const END = '-----END CERTIFICATE-----';
const MAX_CERTIFICATES = 200;

/** The certificates of a base64-encoded PEM bundle, as Secrets and `caBundle` hold it. Unreadable ones are left out. */
export function parseBundle(base64: string, most = MAX_CERTIFICATES): X509Certificate[] {
  const blocks = Buffer.from(base64, 'base64').toString('latin1').split(END, MAX_CERTIFICATES).slice(0, -1);
  const certificates: X509Certificate[] = [];
  for (const block of blocks) {
    try {
      if (certificates.push(new X509Certificate(`${block.trimStart()}${END}\n`)) === most) break;
    } catch {
      continue;
    }
  }
  return certificates;
}

export const validityOf = ({ validFrom, validTo }: X509Certificate): Validity => ({
  notBefore: Date.parse(validFrom),
  notAfter: Date.parse(validTo),
});

/** Whether any certificate of a served chain is one of the trusted ones, or is signed by one. */
export const isSignedByAny = (chain: readonly X509Certificate[], trusted: readonly X509Certificate[]): boolean =>
  chain.some((served) => trusted.some((ca) => served.raw.equals(ca.raw) || served.verify(ca.publicKey)));

/** Issuers renew by four fifths of a lifetime at the latest, so the share tells more than the days that are left. */
export const shareSpent = ({ notBefore, notAfter }: Validity, now: number): number =>
  (now - notBefore) / (notAfter - notBefore);
