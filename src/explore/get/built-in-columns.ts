import type { Field, KubeObject } from '../../contract/index.ts';
import { formatAge } from '../../kube/durations.ts';
import type { Kinds } from '../../kube/kinds.ts';
import { conditionOf, conditionsOf } from '../../views/conditions.ts';
import { isTerminating } from '../../views/pods.ts';
import { AUTOSCALER } from './autoscaler-columns.ts';
import {
  AGE,
  at,
  count,
  CREATED_AT,
  each,
  keyOf,
  NONE,
  ratio,
  selector,
  show,
  showAge,
  size,
  statusOf,
  UNKNOWN,
  type Cell,
  type Columns,
} from './cells.ts';
import { POD } from './pod-columns.ts';

const TEMPLATE = {
  CONTAINERS: each('spec.template.spec.containers', keyOf('name')),
  IMAGES: each('spec.template.spec.containers', keyOf('image')),
};
const SELECTED = { ...TEMPLATE, SELECTOR: selector('spec.selector') };
const REPLICAS = ratio(count('status.readyReplicas'), count('spec.replicas'));

function nodeStatus(node: KubeObject): string {
  const ready = conditionOf(node, 'Ready');
  const status = ready ? (ready.holds ? 'Ready' : 'NotReady') : 'Unknown';
  return node.at('spec.unschedulable').boolean() ? `${status},SchedulingDisabled` : status;
}

function nodeRoles(node: KubeObject): string {
  const labels = node.at('metadata.labels').entries();
  const roles = labels.flatMap(([key]) => /^node-role\.kubernetes\.io\/(.+)/.exec(key)?.[1] ?? []);
  return roles.sort().join() || NONE;
}

const address = (type: string) =>
  each('status.addresses', (item) => (item.key('type').string() === type ? show(item.key('address')) : ''));
const hostOf = (item: Field) => show(item.key('ip')) || show(item.key('hostname'));

const ACCESS_MODES: Record<string, string> = {
  ReadWriteOnce: 'RWO',
  ReadOnlyMany: 'ROX',
  ReadWriteMany: 'RWX',
  ReadWriteOncePod: 'RWOP',
};
const accessModes = (path: string) => each(path, (mode) => ACCESS_MODES[show(mode)] ?? show(mode), '');
const volumePhase: Cell = (object) => (isTerminating(object) ? 'Terminating' : show(object.at('status.phase')));
const joined =
  (first: string, second: string): Cell =>
  (object) =>
    [show(object.at(first)), show(object.at(second))].filter(Boolean).join('/');

function servicePort(port: Field): string {
  return `${[show(port.key('port')), show(port.key('nodePort'))].filter(Boolean).join(':')}/${show(port.key('protocol'))}`;
}

const externalAddress: Cell = (service, cluster) => {
  const type = service.at('spec.type').string();
  if (type === 'ExternalName') return show(service.at('spec.externalName'));
  return (
    type === 'LoadBalancer'
      ? each('status.loadBalancer.ingress', hostOf, '<pending>')
      : each('spec.externalIPs', (ip) => show(ip))
  )(service, cluster);
};

function endpoints(object: KubeObject): string {
  const all = object
    .at('subsets')
    .items()
    .flatMap((subset) =>
      subset
        .key('ports')
        .items()
        .flatMap((port) =>
          subset
            .key('addresses')
            .items()
            .map((one) => `${hostOf(one)}:${show(port.key('port'))}`),
        ),
    );
  if (all.length > 3) return `${all.slice(0, 3).join()} + ${all.length - 3} more...`;
  return all.join() || show(object.at('subsets'), NONE).replace(/^\[.*/, '');
}

const jobStatus: Cell = (job) =>
  ['Complete', 'Failed', 'Suspended'].find((type) => conditionOf(job, type)?.holds) ??
  (isTerminating(job) ? 'Terminating' : 'Running');

function jobDuration(job: KubeObject): string {
  const started = job.at('status.startTime').age();
  return started === undefined ? '' : formatAge(started - (job.at('status.completionTime').age() ?? 0));
}

const since =
  (type: string): Cell =>
  (object) => {
    const condition = conditionOf(object, type);
    return condition ? showAge(condition.since) : '';
  };

function operatorMessage(operator: KubeObject): string {
  const telling = [
    ['Available', false],
    ['Degraded', true],
    ['Progressing', true],
  ] as const;
  return (
    telling
      .map(([type, holds]) => conditionsOf(operator).find((one) => one.type === type && one.holds === holds))
      .find(Boolean)?.message ?? ''
  );
}

const firstWhere =
  (path: string, key: string, value: string, wanted: string): Cell =>
  (object) =>
    object
      .at(path)
      .items()
      .find((item) => item.key(key).string() === value)
      ?.key(wanted)
      .string() ?? '';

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

/** What `kubectl get` and `oc get` print, for kinds whose columns no CRD describes, or not fully. */
export const BUILT_IN_COLUMNS: Partial<Record<keyof typeof Kinds, Columns>> = {
  Pod: POD,
  Node: {
    columns: { STATUS: nodeStatus, ROLES: nodeRoles, AGE, VERSION: at('status.nodeInfo.kubeletVersion') },
    wide: {
      'INTERNAL-IP': address('InternalIP'),
      'EXTERNAL-IP': address('ExternalIP'),
      'OS-IMAGE': at('status.nodeInfo.osImage', UNKNOWN),
      'KERNEL-VERSION': at('status.nodeInfo.kernelVersion', UNKNOWN),
      'CONTAINER-RUNTIME': at('status.nodeInfo.containerRuntimeVersion', UNKNOWN),
    },
  },
  Namespace: { columns: { STATUS: at('status.phase'), AGE } },
  Deployment: {
    columns: {
      READY: REPLICAS,
      'UP-TO-DATE': count('status.updatedReplicas'),
      AVAILABLE: count('status.availableReplicas'),
      AGE,
    },
    wide: SELECTED,
  },
  ReplicaSet: {
    columns: {
      DESIRED: count('spec.replicas'),
      CURRENT: count('status.replicas'),
      READY: count('status.readyReplicas'),
      AGE,
    },
    wide: SELECTED,
  },
  StatefulSet: { columns: { READY: REPLICAS, AGE }, wide: TEMPLATE },
  DaemonSet: {
    columns: {
      DESIRED: count('status.desiredNumberScheduled'),
      CURRENT: count('status.currentNumberScheduled'),
      READY: count('status.numberReady'),
      'UP-TO-DATE': count('status.updatedNumberScheduled'),
      AVAILABLE: count('status.numberAvailable'),
      'NODE SELECTOR': selector('spec.template.spec.nodeSelector'),
      AGE,
    },
    wide: SELECTED,
  },
  Job: {
    columns: {
      STATUS: jobStatus,
      COMPLETIONS: ratio(count('status.succeeded'), at('spec.completions', '1')),
      DURATION: jobDuration,
      AGE,
    },
    wide: SELECTED,
  },
  CronJob: {
    columns: {
      SCHEDULE: at('spec.schedule'),
      TIMEZONE: at('spec.timeZone', NONE),
      SUSPEND: (job) => (job.at('spec.suspend').boolean() ? 'True' : 'False'),
      ACTIVE: size('status.active'),
      'LAST SCHEDULE': (job) =>
        job.at('status.lastScheduleTime').absent ? NONE : showAge(job.at('status.lastScheduleTime')),
      AGE,
    },
  },
  HorizontalPodAutoscaler: AUTOSCALER,
  PodDisruptionBudget: {
    columns: {
      'MIN AVAILABLE': at('spec.minAvailable', 'N/A'),
      'MAX UNAVAILABLE': at('spec.maxUnavailable', 'N/A'),
      'ALLOWED DISRUPTIONS': count('status.disruptionsAllowed'),
      AGE,
    },
  },
  Service: {
    columns: {
      TYPE: at('spec.type'),
      'CLUSTER-IP': at('spec.clusterIP', NONE),
      'EXTERNAL-IP': externalAddress,
      'PORT(S)': each('spec.ports', servicePort),
      AGE,
    },
    wide: { SELECTOR: selector('spec.selector') },
  },
  Endpoints: { columns: { ENDPOINTS: endpoints, AGE } },
  EndpointSlice: {
    columns: {
      ADDRESSTYPE: at('addressType'),
      PORTS: each('ports', keyOf('port'), '<unset>'),
      ENDPOINTS: each('endpoints', (endpoint) => show(endpoint.at('addresses.0')), '<unset>'),
      AGE,
    },
  },
  Ingress: {
    columns: {
      CLASS: at('spec.ingressClassName', NONE),
      HOSTS: each('spec.rules', keyOf('host'), '*'),
      ADDRESS: each('status.loadBalancer.ingress', hostOf, ''),
      PORTS: (ingress) => (ingress.at('spec.tls').exists ? '80, 443' : '80'),
      AGE,
    },
  },
  NetworkPolicy: { columns: { 'POD-SELECTOR': selector('spec.podSelector'), AGE } },
  ConfigMap: { columns: { DATA: size('data', 'binaryData'), AGE } },
  Secret: { columns: { TYPE: at('type'), DATA: size('data'), AGE } },
  ServiceAccount: { columns: { SECRETS: size('secrets'), AGE } },
  PersistentVolumeClaim: {
    columns: {
      STATUS: volumePhase,
      VOLUME: at('spec.volumeName'),
      CAPACITY: at('status.capacity.storage'),
      'ACCESS MODES': accessModes('status.accessModes'),
      STORAGECLASS: at('spec.storageClassName'),
      AGE,
    },
    wide: { VOLUMEMODE: at('spec.volumeMode') },
  },
  PersistentVolume: {
    columns: {
      CAPACITY: at('spec.capacity.storage'),
      'ACCESS MODES': accessModes('spec.accessModes'),
      'RECLAIM POLICY': at('spec.persistentVolumeReclaimPolicy'),
      STATUS: volumePhase,
      CLAIM: joined('spec.claimRef.namespace', 'spec.claimRef.name'),
      STORAGECLASS: at('spec.storageClassName'),
      REASON: at('status.reason'),
      AGE,
    },
    wide: { VOLUMEMODE: at('spec.volumeMode') },
  },
  StorageClass: {
    columns: {
      PROVISIONER: at('provisioner'),
      RECLAIMPOLICY: at('reclaimPolicy', 'Delete'),
      VOLUMEBINDINGMODE: at('volumeBindingMode', 'Immediate'),
      ALLOWVOLUMEEXPANSION: at('allowVolumeExpansion', 'false'),
      AGE,
    },
  },
  VolumeAttachment: {
    columns: {
      ATTACHER: at('spec.attacher'),
      PV: at('spec.source.persistentVolumeName'),
      NODE: at('spec.nodeName'),
      ATTACHED: at('status.attached'),
      AGE,
    },
  },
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
  APIService: {
    columns: {
      SERVICE: (api, cluster) => joined('spec.service.namespace', 'spec.service.name')(api, cluster) || 'Local',
      AVAILABLE: (api) => {
        const available = conditionOf(api, 'Available');
        return available?.holds === false ? `False (${available.reason})` : (available?.status ?? 'Unknown');
      },
      AGE,
    },
  },
  Lease: { columns: { HOLDER: at('spec.holderIdentity'), AGE } },
  CustomResourceDefinition: DATED,
  Role: DATED,
  ClusterRole: DATED,
  RoleBinding: BINDING,
  ClusterRoleBinding: BINDING,
  MutatingWebhookConfiguration: WEBHOOKS,
  ValidatingWebhookConfiguration: WEBHOOKS,
  ClusterOperator: {
    columns: {
      VERSION: firstWhere('status.versions', 'name', 'operator', 'version'),
      AVAILABLE: statusOf('Available'),
      PROGRESSING: statusOf('Progressing'),
      DEGRADED: statusOf('Degraded'),
      SINCE: since('Available'),
      MESSAGE: operatorMessage,
    },
  },
  ClusterVersion: {
    columns: {
      VERSION: firstWhere('status.history', 'state', 'Completed', 'version'),
      AVAILABLE: statusOf('Available'),
      PROGRESSING: statusOf('Progressing'),
      SINCE: since('Progressing'),
      STATUS: firstWhere('status.conditions', 'type', 'Progressing', 'message'),
    },
  },
  MachineConfigPool: {
    columns: {
      CONFIG: at('status.configuration.name'),
      UPDATED: statusOf('Updated'),
      UPDATING: statusOf('Updating'),
      DEGRADED: statusOf('Degraded'),
      MACHINECOUNT: count('status.machineCount'),
      READYMACHINECOUNT: count('status.readyMachineCount'),
      UPDATEDMACHINECOUNT: count('status.updatedMachineCount'),
      DEGRADEDMACHINECOUNT: count('status.degradedMachineCount'),
      AGE,
    },
  },
  Route: {
    columns: {
      'HOST/PORT': at('spec.host'),
      PATH: at('spec.path'),
      SERVICES: at('spec.to.name'),
      PORT: at('spec.port.targetPort', '<all>'),
      TERMINATION: joined('spec.tls.termination', 'spec.tls.insecureEdgeTerminationPolicy'),
      WILDCARD: at('spec.wildcardPolicy'),
    },
  },
};
