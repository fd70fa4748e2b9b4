import { isKind, type GroupKind, type KubeObject } from '../../src/contract/index.ts';
import { currentConditionsOf } from '../../src/views/conditions.ts';

/** A reason or phase of something that is off, idle or done by design. */
export const INTENDED =
  /Suspend|Pause|Stopped|Halted|Hibernat|Disabled|Completed$|Scaled(ToZero|Down)|NoTraffic|Not(Required|Requested|Configured|Applicable|Enabled)|Cancel|Superseded|VMINotExists|WaitForFirstConsumer|PendingPopulation|Unmanaged/i;

/** The values with which a spec asks for nothing to run. */
const SWITCHES: Readonly<Record<string, readonly unknown[]>> = {
  suspend: [true],
  suspended: [true],
  paused: [true],
  pause: [true],
  stopped: [true],
  shutdown: [true],
  running: [false],
  replicas: [0],
  runStrategy: ['Halted'],
  desiredState: ['Inactive'],
  powerState: ['Hibernating'],
  managementState: ['Removed', 'Unmanaged'],
};

const SAYS_OFF = /^(paused|suspended|stopped|hibernat(ed|ing|ion)|reconciliationpaused)$/i;

/** Kinds that report a failure all their life on a sound cluster, or for as long as `when` holds. */
const NEVER_READY: readonly (GroupKind & { when?: (object: KubeObject) => boolean })[] = [
  // Every installation has one, whether or not backups are wanted.
  { group: 'longhorn.io', kind: 'BackupTarget', when: (target) => target.at('spec.backupTargetURL').string() === '' },
  // There is one for every operating system, and it may point at a disk image that nobody has supplied.
  { group: 'cdi.kubevirt.io', kind: 'DataSource' },
  { group: 'kubeflow.org', kind: 'Notebook', when: (one) => one.annotation('kubeflow-resource-stopped').exists },
  // It has no backends whenever its revision is scaled to zero, and the revision tells of any real fault.
  { group: 'networking.internal.knative.dev', kind: 'ServerlessService' },
];

/** Whether a custom resource is not meant to be working, so that nothing in its status is a fault. */
export function isResting(object: KubeObject): boolean {
  const isSwitchedOff = Object.entries(SWITCHES).some(([key, off]) => off.includes(object.at('spec').key(key).value));
  return (
    isSwitchedOff ||
    currentConditionsOf(object).some(({ type, holds }) => holds && SAYS_OFF.test(type.split('/').at(-1) ?? '')) ||
    NEVER_READY.some(({ when, ...kind }) => isKind(object, kind) && (when?.(object) ?? true))
  );
}
