import type { Sketch } from '../../../documents/index.ts';
import type { Kinds } from '../../../kube/kinds.ts';
import { accessModesOf, countOf, drawCondition, isNone, labelsOf, listOf, pairOf, truthOf } from '../values.ts';
import { as, phaseOrTerminating, text, type Column, type Printer } from './columns.ts';

const nodeStatus: Column = (node, cell) => {
  const [readiness, cordon] = cell.split(',');
  if (readiness === 'Ready' || readiness === 'NotReady') drawCondition(node, 'Ready', readiness === 'Ready');
  node.set('spec.unschedulable', cordon === 'SchedulingDisabled' || null);
};

const address =
  (type: string): Column =>
  (node, cell) =>
    isNone(cell) || node.append('status.addresses').set('type', type).set('address', cell);

const servicePorts: Column = (service, cell) => {
  for (const [, port, protocol] of cell.matchAll(/(\d{1,5})(?::\d{1,5})?\/([A-Z]{3,4})/g))
    service.append('spec.ports').set('port', countOf(port)).set('protocol', protocol);
};

/** The addresses of `10.0.0.1:80,10.0.0.2:80 + 3 more...`. */
export const addressesIn = (cell: string): string[] => [
  ...new Set(listOf(cell.split(' + ')[0])?.map((one) => one.replace(/^\[(.+)\]:\d+$|^([\d.]+):\d+$/, '$1$2'))),
];

/** kubectl prints the ready addresses only: `<none>` without any subset, and a blank when none is ready. */
function drawEndpoints(endpoints: Sketch, cell: string | undefined): void {
  if (cell === '<none>') endpoints.set('subsets', null);
  else if (cell === undefined) endpoints.append('subsets').set('addresses', null);
  else {
    const subset = endpoints.append('subsets');
    for (const ip of addressesIn(cell)) subset.append('addresses').set('ip', ip);
  }
}

export const claimRef: Column = (volume, cell) => {
  const [namespace, name] = pairOf(cell, '/');
  if (name) volume.set('spec.claimRef.namespace', namespace).set('spec.claimRef.name', name);
};

export const approval: Column = (request, cell) => {
  const states = cell.split(',');
  for (const type of states) if (type !== 'Pending' && type !== 'Issued') drawCondition(request, type, true);
  request.close('status.conditions');
  if (states.includes('Issued')) request.mark('status.certificate');
  else request.set('status.certificate', null);
};

const binding: Printer = {
  layouts: ['NAME,ROLE,AGE', 'NAME,ROLE,AGE,USERS,GROUPS,SERVICEACCOUNTS'],
  columns: {
    ROLE: (object, cell) => object.set('roleRef.kind', pairOf(cell, '/')[0]).set('roleRef.name', pairOf(cell, '/')[1]),
  },
  finish(object, row, columns) {
    if (!columns.includes('SERVICEACCOUNTS')) return;
    const named = (column: string) => row.get(column)?.split(/,? /) ?? [];
    const isGroup = (name: string) =>
      /^system:(?:serviceaccounts|authenticated|unauthenticated|masters|nodes)/.test(name);
    object.set('subjects', [
      // Without their spacing, users and groups can be told apart only by name.
      ...named('USERS').map((name) => ({ kind: isGroup(name) ? 'Group' : 'User', name })),
      ...named('GROUPS').map((name) => ({ kind: 'Group', name })),
      ...named('SERVICEACCOUNTS')
        .map((account) => pairOf(account, '/'))
        .map(([namespace, name]) => ({ kind: 'ServiceAccount', name, namespace: namespace || null })),
    ]);
  },
};

const quotaUse: Column = (quota, cell) => {
  for (const [, resource = '', used, hard] of cell.matchAll(/(?:^| )(\S+): ([^\s/]+)\/([^\s,]+)/g)) {
    quota.set(['status', 'used', resource], used).set(['status', 'hard', resource], hard);
    quota.set(['spec', 'hard', resource], hard);
  }
};

const NODES = 'NAME,STATUS,ROLES,AGE,VERSION';
const CLAIMS = 'NAME,STATUS,VOLUME,CAPACITY,ACCESS MODES,STORAGECLASS';
const VOLUMES = 'NAME,CAPACITY,ACCESS MODES,RECLAIM POLICY,STATUS,CLAIM,STORAGECLASS';
const SERVICES = 'NAME,TYPE,CLUSTER-IP,EXTERNAL-IP,PORT(S),AGE';

export const BUILT_IN_PRINTERS: Partial<Record<keyof typeof Kinds, Printer>> = {
  Node: {
    signs: ['STATUS,ROLES'],
    layouts: [NODES, `${NODES},INTERNAL-IP,EXTERNAL-IP,OS-IMAGE,KERNEL-VERSION,CONTAINER-RUNTIME`],
    columns: {
      STATUS: nodeStatus,
      ROLES: (node, cell) =>
        listOf(cell)?.map((role) => node.set(['metadata', 'labels', `node-role.kubernetes.io/${role}`], '')),
      VERSION: text('status.nodeInfo.kubeletVersion'),
      'INTERNAL-IP': address('InternalIP'),
      'EXTERNAL-IP': address('ExternalIP'),
      'OS-IMAGE': text('status.nodeInfo.osImage'),
      'KERNEL-VERSION': text('status.nodeInfo.kernelVersion'),
      'CONTAINER-RUNTIME': text('status.nodeInfo.containerRuntimeVersion'),
    },
  },
  Namespace: {
    layouts: ['NAME,STATUS,AGE'],
    columns: { STATUS: (namespace, cell, row) => phaseOrTerminating(namespace.set('status.phase', cell), cell, row) },
  },
  Service: {
    signs: ['CLUSTER-IP,PORT(S)'],
    layouts: [SERVICES, `${SERVICES},SELECTOR`],
    columns: {
      TYPE: text('spec.type'),
      'CLUSTER-IP': text('spec.clusterIP'),
      'EXTERNAL-IP': (service, cell, row) => {
        if (row.get('TYPE') === 'ExternalName') service.set('spec.externalName', cell);
        else if (row.get('TYPE') === 'LoadBalancer')
          service.set('status.loadBalancer.ingress', cell === '<pending>' ? null : listOf(cell)?.map((ip) => ({ ip })));
      },
      'PORT(S)': servicePorts,
      SELECTOR: as('spec.selector', labelsOf),
    },
  },
  EndpointSlice: {
    signs: ['ADDRESSTYPE'],
    layouts: ['NAME,ADDRESSTYPE,PORTS,ENDPOINTS,AGE'],
    columns: {
      ADDRESSTYPE: text('addressType'),
      ENDPOINTS: (slice, cell) =>
        isNone(cell)
          ? slice.set('endpoints', null)
          : addressesIn(cell).map((ip) => slice.append('endpoints').set('addresses', [ip])),
    },
    finish: (slice, row) =>
      slice.set(
        ['metadata', 'labels', 'kubernetes.io/service-name'],
        /([^/]+?)(?:-[a-z0-9]{5})?$/.exec(row.get('NAME') ?? '')?.[1],
      ),
  },
  Endpoints: {
    signs: ['ENDPOINTS,AGE'],
    layouts: ['NAME,ENDPOINTS,AGE'],
    columns: {},
    finish: (endpoints, row, columns) => {
      if (columns.includes('ENDPOINTS')) drawEndpoints(endpoints, row.get('ENDPOINTS'));
    },
  },
  Ingress: {
    signs: ['HOSTS,ADDRESS,PORTS'],
    columns: {
      CLASS: text('spec.ingressClassName'),
      HOSTS: (ingress, cell) => listOf(cell)?.map((host) => ingress.append('spec.rules').set('host', host)),
    },
  },
  PersistentVolume: {
    signs: ['RECLAIM POLICY,CLAIM'],
    layouts: [`${VOLUMES},REASON,AGE`, `${VOLUMES},VOLUMEATTRIBUTESCLASS,REASON,AGE`],
    columns: {
      STATUS: phaseOrTerminating,
      CAPACITY: text('spec.capacity.storage'),
      'ACCESS MODES': as('spec.accessModes', accessModesOf),
      'RECLAIM POLICY': text('spec.persistentVolumeReclaimPolicy'),
      CLAIM: claimRef,
      STORAGECLASS: text('spec.storageClassName'),
    },
  },
  PersistentVolumeClaim: {
    signs: ['VOLUME,CAPACITY,ACCESS MODES'],
    layouts: [`${CLAIMS},AGE`, `${CLAIMS},VOLUMEATTRIBUTESCLASS,AGE`],
    columns: {
      STATUS: phaseOrTerminating,
      CAPACITY: text('status.capacity.storage'),
      'ACCESS MODES': (claim, cell) => claim.set('status.accessModes', accessModesOf(cell)),
    },
    finish(claim, row, columns) {
      if (!columns.includes('STORAGECLASS')) return;
      const [volume, storageClass] = [row.get('VOLUME'), row.get('STORAGECLASS')];
      // In a collapsed row, the one word after Pending is the class.
      const isShifted = row.get('STATUS') === 'Pending' && !row.has('CAPACITY') && storageClass === undefined;
      claim.set('spec.volumeName', (isShifted ? null : volume) ?? null);
      claim.set('spec.storageClassName', (isShifted ? volume : storageClass) ?? null);
    },
  },
  StorageClass: {
    signs: ['PROVISIONER'],
    layouts: ['NAME,PROVISIONER,RECLAIMPOLICY,VOLUMEBINDINGMODE,ALLOWVOLUMEEXPANSION,AGE'],
    columns: {
      NAME: (storageClass, cell) =>
        storageClass
          .at('metadata.annotations')
          .set(['storageclass.kubernetes.io/is-default-class'], cell.endsWith('(default)') ? 'true' : null)
          .set(['storageclass.beta.kubernetes.io/is-default-class'], cell.endsWith('(default)') ? undefined : null),
      PROVISIONER: text('provisioner'),
      RECLAIMPOLICY: text('reclaimPolicy'),
      VOLUMEBINDINGMODE: text('volumeBindingMode'),
      ALLOWVOLUMEEXPANSION: as('allowVolumeExpansion', truthOf),
    },
  },
  VolumeAttachment: {
    signs: ['ATTACHER'],
    layouts: ['NAME,ATTACHER,PV,NODE,ATTACHED,AGE'],
    columns: {
      ATTACHER: text('spec.attacher'),
      PV: text('spec.source.persistentVolumeName'),
      NODE: text('spec.nodeName'),
      ATTACHED: as('status.attached', truthOf),
    },
  },
  CertificateSigningRequest: {
    signs: ['REQUESTOR,CONDITION'],
    layouts: ['NAME,AGE,SIGNERNAME,REQUESTOR,REQUESTEDDURATION,CONDITION', 'NAME,AGE,SIGNERNAME,REQUESTOR,CONDITION'],
    columns: { SIGNERNAME: text('spec.signerName'), REQUESTOR: text('spec.username'), CONDITION: approval },
  },
  APIService: {
    signs: ['SERVICE,AVAILABLE'],
    layouts: ['NAME,SERVICE,AVAILABLE,AGE'],
    columns: {
      NAME: (api, cell) => {
        const [version, group] = pairOf(cell.slice(cell.indexOf('/') + 1), '.');
        api.set('spec.version', version).set('spec.group', group || null);
      },
      SERVICE: (api, cell) => {
        const [namespace, name] = pairOf(cell, '/');
        if (name) api.set('spec.service.namespace', namespace).set('spec.service.name', name);
        else api.set('spec.service', null);
      },
      AVAILABLE: (api, cell) =>
        drawCondition(api, 'Available', cell.split(' ')[0] ?? '').set('reason', /\((\w+)\)/.exec(cell)?.[1]),
    },
  },
  CustomResourceDefinition: {
    layouts: ['NAME,CREATED AT'],
    columns: {
      NAME: (definition, cell) => {
        const [plural, group] = pairOf(cell.slice(cell.indexOf('/') + 1), '.');
        definition.set('spec.group', group).set('spec.names.plural', plural);
      },
    },
  },
  RoleBinding: binding,
  ClusterRoleBinding: binding,
  Role: { layouts: ['NAME,CREATED AT'], columns: {} },
  ClusterRole: { layouts: ['NAME,CREATED AT'], columns: {} },
  ServiceAccount: { signs: ['SECRETS,AGE'], layouts: ['NAME,SECRETS,AGE', 'NAME,AGE'], columns: {} },
  Secret: { signs: ['TYPE,DATA'], layouts: ['NAME,TYPE,DATA,AGE'], columns: { TYPE: text('type') } },
  ConfigMap: { signs: ['DATA,AGE'], layouts: ['NAME,DATA,AGE'], columns: {} },
  MutatingWebhookConfiguration: { layouts: ['NAME,WEBHOOKS,AGE'], columns: {} },
  ValidatingWebhookConfiguration: { layouts: ['NAME,WEBHOOKS,AGE'], columns: {} },
  ResourceQuota: {
    signs: ['REQUEST,LIMIT'],
    layouts: ['NAME,AGE,REQUEST,LIMIT', 'NAME,REQUEST,LIMIT,AGE'],
    columns: {},
    finish: (quota, row) => quotaUse(quota, `${row.get('REQUEST') ?? ''} ${row.get('LIMIT') ?? ''}`, row),
  },
  Lease: { signs: ['HOLDER'], layouts: ['NAME,HOLDER,AGE'], columns: { HOLDER: text('spec.holderIdentity') } },
};
