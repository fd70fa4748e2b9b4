import { formatAge } from '../../../kube/durations.ts';
import {
  AGE,
  at,
  CREATED_AT,
  each,
  keyOf,
  NONE,
  show,
  size,
  type Columns,
  joined,
  type ColumnsByKind,
} from '../cells.ts';

const subjects = (kind: string) =>
  each(
    'subjects',
    (subject) =>
      subject.key('kind').string() === kind
        ? [show(subject.key('namespace')), show(subject.key('name'))].filter(Boolean).join('/')
        : '',
    '',
  );

const BINDING: Columns = {
  columns: { ROLE: joined('roleRef.kind', 'roleRef.name'), AGE },
  wide: { USERS: subjects('User'), GROUPS: subjects('Group'), SERVICEACCOUNTS: subjects('ServiceAccount') },
};

const DATED: Columns = { columns: { 'CREATED AT': CREATED_AT } };

const WEBHOOKS: Columns = { columns: { WEBHOOKS: size('webhooks'), AGE } };

export const ACCESS: ColumnsByKind = {
  ServiceAccount: { columns: { SECRETS: size('secrets'), AGE } },
  CertificateSigningRequest: {
    columns: {
      AGE,
      SIGNERNAME: at('spec.signerName'),
      REQUESTOR: at('spec.username'),
      REQUESTEDDURATION: (request) => {
        const seconds = request.at('spec.expirationSeconds').number();
        return seconds ? formatAge(seconds * 1000) : NONE;
      },
      CONDITION: (request, cluster) =>
        each('status.conditions', keyOf('type'), 'Pending')(request, cluster) +
        (request.at('status.certificate').exists ? ',Issued' : ''),
    },
  },
  Role: DATED,
  ClusterRole: DATED,
  RoleBinding: BINDING,
  ClusterRoleBinding: BINDING,
  MutatingWebhookConfiguration: WEBHOOKS,
  ValidatingWebhookConfiguration: WEBHOOKS,
};
