import type { X509Certificate } from 'node:crypto';
import {
  isDefined,
  ref,
  type Citable,
  type Cluster,
  type Field,
  type KubeObject,
  type ObjectRef,
} from '../contract/index.ts';
import { parseBundle, validityOf, type Validity } from '../kube/certificates.ts';
import { Kinds } from '../kube/kinds.ts';
import { backendsOf } from './services.ts';
import { perObject } from './view.ts';

export const Certificate = { group: 'cert-manager.io', kind: 'Certificate' };

export const certificatesAt = (bundle: Field, most?: number): X509Certificate[] =>
  parseBundle(bundle.string() ?? '', most);

/** The leaf first. Collectors blank a Secret's key and keep its certificate. */
export const chainIn = (secret: KubeObject, most?: number): X509Certificate[] =>
  certificatesAt(secret.at('data').key('tls.crt'), most);

/** The cert-manager Certificate that writes this Secret. */
export const issuerOf = (cluster: Cluster, secret: ObjectRef): KubeObject | undefined =>
  cluster.list(Certificate, secret.namespace).find((one) => one.at('spec.secretName').string() === secret.name);

export interface Lifetime extends Validity {
  readonly evidence: Citable;
}

/**
 * The validity of a Secret's certificate: from OpenShift's annotations, the certificate itself, or cert-manager's
 * Certificate.
 */
export const lifetimeOf = perObject((cluster, secret): Lifetime | undefined => {
  const between = (from: Field | undefined, to: Field | undefined) => {
    const [notBefore, notAfter] = [from?.time(), to?.time()];
    return to && notBefore !== undefined && notAfter !== undefined ? { notBefore, notAfter, evidence: to } : undefined;
  };
  const object = cluster.get(secret);
  const noted = (bound: string) => object?.annotation(`auth.openshift.io/certificate-not-${bound}`);
  const annotated = between(noted('before'), noted('after'));
  if (annotated) return annotated;
  const [leaf] = object ? chainIn(object, 1) : [];
  if (object && leaf) return { ...validityOf(leaf), evidence: object };
  const status = issuerOf(cluster, secret)?.at('status');
  return between(status?.key('notBefore'), status?.key('notAfter'));
});

/** The lifetime, if it had ended by the time of the capture. */
export function expiryOf(cluster: Cluster, secret: ObjectRef): Lifetime | undefined {
  const lifetime = lifetimeOf(cluster, secret);
  return lifetime && cluster.now && lifetime.notAfter < cluster.now.time ? lifetime : undefined;
}

export const secretsMountedBy = (pod: KubeObject): ObjectRef[] =>
  pod
    .at('spec.volumes')
    .items()
    .flatMap((volume) => [
      volume.at('secret.secretName'),
      ...volume
        .at('projected.sources')
        .items()
        .map((source) => source.at('secret.name')),
    ])
    .map((name) => name.string())
    .filter(isDefined)
    .map((name) => ref(Kinds.Secret, name, pod.namespace));

/** The Secret whose certificate a Service's pods present, if there is only one candidate. */
export function servingSecretOf(cluster: Cluster, service: ObjectRef): ObjectRef | undefined {
  const requested = ['beta', 'alpha']
    .map((stage) => cluster.get(service)?.annotation(`service.${stage}.openshift.io/serving-cert-secret-name`).string())
    .find(isDefined);
  if (requested) return ref(Kinds.Secret, requested, service.namespace);
  const [pod] = backendsOf(cluster, service).pods;
  const mounted = (pod ? secretsMountedBy(pod) : []).filter((secret) => lifetimeOf(cluster, secret));
  return mounted.length === 1 ? mounted[0] : undefined;
}

export const formatDay = (time: number): string => new Date(time).toISOString().slice(0, 10);
