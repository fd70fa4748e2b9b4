import { Kinds } from '../../src/kube/kinds.ts';
import { object } from './objects.ts';

const encoded = (pem) => Buffer.from(pem).toString('base64');

/** `ca` signed the three leaves. At `NOW`, `expiring` has under five days left and `expired` ended on 2026-03-01. */
export const CERTIFICATES = {
  ca: encoded(`-----BEGIN CERTIFICATE-----
MIHFMHmgAwIBAgIBATAFBgMrZXAwDTELMAkGA1UEAwwCY2EwHhcNMjUwMTAxMDAw
MDAwWhcNMzUwMTAxMDAwMDAwWjANMQswCQYDVQQDDAJjYTAqMAUGAytlcAMhAF2d
Hx3KXVD1R5pmSaXFX8flHWGigQ7few9gsEV/4JB+MAUGAytlcANBAEWm5vWmUnrf
z2jDR3iWr6Ko2xVn3U9IP4S2B2VL2RzIBffbVcTMcmVkIZ3HBbyNYSnLdFQLI6zz
m/1gbpZI3wQ=
-----END CERTIFICATE-----
`),
  otherCa: encoded(`-----BEGIN CERTIFICATE-----
MIHLMH+gAwIBAgIBATAFBgMrZXAwEDEOMAwGA1UEAwwFb3RoZXIwHhcNMjUwMTAx
MDAwMDAwWhcNMzUwMTAxMDAwMDAwWjAQMQ4wDAYDVQQDDAVvdGhlcjAqMAUGAytl
cAMhAB0RAN0UOVMRzRTWMOxWEV77esKFnyOKTFNl25+QIMGMMAUGAytlcANBALoF
wYqopOr0FlteCEA1cWhHf73nex/Mu7VEKQ4BqAr1oJ2S+6qrfdvZFIaP1pOMx8ih
W7Pg4188+W31ygH3RgI=
-----END CERTIFICATE-----
`),
  valid: encoded(`-----BEGIN CERTIFICATE-----
MIHHMHugAwIBAgIBATAFBgMrZXAwDTELMAkGA1UEAwwCY2EwHhcNMjYwMTAxMDAw
MDAwWhcNMjcwMTAxMDAwMDAwWjAPMQ0wCwYDVQQDDARsZWFmMCowBQYDK2VwAyEA
WzOlo+bRMUkNm7KOfE1Ux9qXHgb8YzyYNfmzh/tKHGAwBQYDK2VwA0EAijI1vUxF
9PVN4YoYXZnBx6qo9Hvvm/89Gkwn8lHJzPfSICOPK/QdRSajHHiNICCHLVEHu5Xp
OW+IteGlcpn8Dg==
-----END CERTIFICATE-----
`),
  expiring: encoded(`-----BEGIN CERTIFICATE-----
MIHHMHugAwIBAgIBATAFBgMrZXAwDTELMAkGA1UEAwwCY2EwHhcNMjUwMzE1MDAw
MDAwWhcNMjYwMzE1MDAwMDAwWjAPMQ0wCwYDVQQDDARsZWFmMCowBQYDK2VwAyEA
M15eCay4+NAvNM3ujpyRT19+xwinNNUiZR2AbuXAlt0wBQYDK2VwA0EAAwirkd9v
he+OeCBTKvRNbZpv8PkYIAbUqls75TGNQMFoh+BCcDQFvptFJD1MHiocoZtm8nMD
Qo6l5VgTjwFTAQ==
-----END CERTIFICATE-----
`),
  expired: encoded(`-----BEGIN CERTIFICATE-----
MIHHMHugAwIBAgIBATAFBgMrZXAwDTELMAkGA1UEAwwCY2EwHhcNMjUwMzAxMDAw
MDAwWhcNMjYwMzAxMDAwMDAwWjAPMQ0wCwYDVQQDDARsZWFmMCowBQYDK2VwAyEA
VzAiJ6NYZuyRTv4GS1QTKyb6Nj+Jq309K3fX52nga3AwBQYDK2VwA0EAOVGEetGV
viRPbtytN95rPBLbVIZvjAqXq5wCmnLaml20PKXQ34Y6ZP9+4q92HhTw6TR0CPZH
A+1aNYIvuOd4DA==
-----END CERTIFICATE-----
`),
};

export const tlsSecret = (path, certificate, ...changes) =>
  object(Kinds.Secret, path, { type: 'kubernetes.io/tls', data: { 'tls.crt': certificate } }, ...changes);

export const mounting = (secretName) => ({ spec: { volumes: [{ name: 'tls', secret: { secretName } }] } });
