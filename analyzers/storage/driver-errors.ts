import {
  cause,
  irreversible,
  reversible,
  type Advice,
  type Claim,
  type Finding,
  type Problem,
} from '../../src/contract/index.ts';

/** A kind of error that storage drivers pass on from their backend or from the node. */
export interface DriverError {
  /** Completes the cause id. */
  readonly id: string;
  readonly pattern: RegExp;
  readonly title: string;
  readonly remedy: string;
  readonly avoid?: string;
}

/** The first that matches wins. */
const DRIVER_ERRORS: readonly DriverError[] = [
  {
    id: 'export-refused',
    pattern: /access denied by server|mount error\(13\)/i,
    title: 'the file server refuses the node',
    remedy: "Allow the nodes' addresses in the export or share, and check the credentials that the volume uses.",
  },
  {
    id: 'path-missing',
    pattern:
      /reason given by server: No such file|hostPath type check failed|path "[^"]{1,300}" does not exist|special device \S{1,300} does not exist/,
    title: "the volume's path does not exist",
    remedy:
      'Create or mount the quoted path, or correct it in the volume. If it used to hold data, find out where that went first.',
  },
  {
    id: 'mount-helper-missing',
    pattern: /mount\.<type> helper|unknown filesystem type|iscsiadm[^\n]{0,80}(not found|No such file)/i,
    title: 'the node lacks the client for this kind of storage',
    remedy: 'Install the NFS, SMB or iSCSI client on every node that may run the pod.',
  },
  {
    id: 'file-system-damaged',
    pattern: /'fsck' found errors|UNEXPECTED INCONSISTENCY|Structure needs cleaning|can't read superblock/,
    title: "the volume's file system is damaged",
    remedy: 'Stop the workload, take a snapshot of the disk, and only then repair the file system from a node.',
    avoid: 'Do not repair or format the disk without a snapshot.',
  },
  {
    id: 'capacity',
    pattern:
      /ResourceExhausted|quota[^\n]{0,60}exceeded|exceed[^\n]{0,60}quota|LimitExceeded|not enough (free )?(space|capacity)|insufficient (free )?(space|storage|capacity)|no space left|No available disk/i,
    title: 'the storage backend has no capacity or quota left',
    remedy: 'Add capacity or raise the quota at the backend, or free volumes that are no longer needed.',
  },
  {
    id: 'credentials',
    pattern:
      /Unauthorized|Unauthenticated|PermissionDenied|AccessDenied|AuthorizationFailed|AuthFailure|not authorized|NoCredentialProviders|(refresh|retrieve)[a-z ]{0,20} credentials|incorrect user name or password|authentication failed/i,
    title: "the storage backend refuses the driver's credentials",
    remedy: "Renew the driver's credentials, or give its cloud identity the permission that the message names.",
  },
  {
    id: 'in-use-elsewhere',
    pattern: /VolumeInUse|already attached to|is still being used|RESOURCE_IN_USE/,
    title: 'the backend has the disk attached somewhere else',
    remedy: 'Find the machine that the backend says has it. Make sure that nothing there writes to it, then detach it.',
    avoid: 'Do not force the disk off a machine that is running: two writers corrupt a file system.',
  },
  {
    id: 'disk-gone',
    pattern: /InvalidVolume\.NotFound|code = NotFound|ResourceNotFound/,
    title: 'the backend does not have what the volume refers to',
    remedy:
      'Look for the quoted disk or instance at the backend. If a disk was deleted, restore it from a snapshot into a new volume.',
  },
  {
    id: 'bad-request',
    pattern:
      /code = (InvalidArgument|OutOfRange)|InvalidParameter|invalid (option|parameter|AccessModes)|only AccessModes|not supported|pool not found/i,
    title: 'the driver rejects what the claim or its class asks for',
    remedy:
      'Correct the access mode, size or class parameter that the message names. Both are immutable, so the unbound claim or the class has to be created anew.',
  },
  {
    id: 'backend-unreachable',
    pattern:
      /Connection timed out|No route to host|connection refused|no such host|Failed to resolve server|i\/o timeout/i,
    title: 'the storage backend cannot be reached',
    remedy: 'Check that the quoted server is up, and that DNS and firewalls let the nodes reach it.',
  },
];

export const classifyDriverError = (message: string): DriverError | undefined =>
  DRIVER_ERRORS.find(({ pattern }) => pattern.test(message));

export function causeFrom(
  effect: Problem,
  error: DriverError,
  { statement, evidence, subject }: Claim & { subject?: string },
  check: Advice,
): Finding {
  return cause(effect, {
    id: `storage/${error.id}`,
    subject,
    // It reads only the wording, so anything that is seen to be down beneath the driver comes first.
    confidence: 'likely',
    title: error.title,
    statement: `${statement}: ${error.title}`,
    evidence,
    fix: [reversible(error.remedy), check],
    avoid: error.avoid ? [irreversible(error.avoid)] : [],
  });
}
