import {
  objectKey,
  ref,
  type Cluster,
  type Field,
  type GroupKind,
  type KubeObject,
  type ObjectRef,
} from '../../src/contract/index.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { view } from '../../src/views/view.ts';

/** A kind whose controller makes another object. The first of `nameAt` that is set holds that object's name. */
interface Supply {
  readonly by: GroupKind;
  readonly makes: GroupKind;
  readonly nameAt: readonly string[];
  readonly namespaceAt?: string;
}

const OWN_NAME = 'metadata.name';
const secret = (group: string, kind: string, ...nameAt: string[]): Supply => ({
  by: { group, kind },
  makes: Kinds.Secret,
  nameAt,
});

const SUPPLIES: readonly Supply[] = [
  secret('cert-manager.io', 'Certificate', 'spec.secretName'),
  secret('external-secrets.io', 'ExternalSecret', 'spec.target.name', OWN_NAME),
  secret('bitnami.com', 'SealedSecret', OWN_NAME),
  secret('secrets.hashicorp.com', 'VaultStaticSecret', 'spec.destination.name'),
  secret('secrets.hashicorp.com', 'VaultDynamicSecret', 'spec.destination.name'),
  secret('kafka.strimzi.io', 'KafkaUser', OWN_NAME),
  secret('objectbucket.io', 'ObjectBucketClaim', OWN_NAME),
  { by: { group: 'objectbucket.io', kind: 'ObjectBucketClaim' }, makes: Kinds.ConfigMap, nameAt: [OWN_NAME] },
  {
    ...secret('cloudcredential.openshift.io', 'CredentialsRequest', 'spec.secretRef.name'),
    namespaceAt: 'spec.secretRef.namespace',
  },
];

/** Crossplane's resources, of any kind. */
const CONNECTION_SECRET = 'spec.writeConnectionSecretToRef';

export interface Supplier {
  readonly object: KubeObject;
  readonly evidence: Field;
}

const suppliers = view((cluster) => {
  const index = new Map<string, Supplier>();
  function add(object: KubeObject, { makes, nameAt, namespaceAt }: Omit<Supply, 'by'>) {
    const evidence = nameAt.map((path) => object.at(path)).find((field) => field.string());
    const namespace = (namespaceAt && object.at(namespaceAt).string()) ?? object.namespace;
    if (evidence) index.set(objectKey(ref(makes, evidence.string() ?? '', namespace)), { object, evidence });
  }
  for (const supply of SUPPLIES) for (const object of cluster.list(supply.by)) add(object, supply);
  for (const object of cluster.having(CONNECTION_SECRET))
    add(object, {
      makes: Kinds.Secret,
      nameAt: [`${CONNECTION_SECRET}.name`],
      namespaceAt: `${CONNECTION_SECRET}.namespace`,
    });
  return index;
});

/** The resource that is declared to make this object. */
export const supplierOf = (cluster: Cluster, wanted: ObjectRef): Supplier | undefined =>
  suppliers(cluster).get(objectKey(wanted));
