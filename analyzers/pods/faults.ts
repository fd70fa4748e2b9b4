/** A kind of error that ends programs, whoever wrote them. */
export interface Fault {
  /** Completes the cause id. */
  readonly id: string;
  readonly pattern: RegExp;
  /** Continues "container web …". */
  readonly predicate: string;
  /** An order, about the pod's spec if `isInSpec`. */
  readonly remedy: string;
  readonly isInSpec?: boolean;
  /** Nothing outside the pod can be behind it. */
  readonly isConclusive?: boolean;
  readonly avoid?: string;
}

/** The first that matches wins. */
export const FAULTS: readonly Fault[] = [
  {
    id: 'bad-argument',
    pattern:
      /flag provided but not defined|unknown (shorthand |long )?(flag|command|option)|unrecognized (option|argument)|invalid (argument|value) "[^"]{0,200}" for|required flag\(s\)|Unrecognized VM option|flag needs an argument/i,
    predicate: 'rejects its command line',
    remedy: 'Correct or remove the quoted argument',
    isInSpec: true,
    isConclusive: true,
  },
  {
    id: 'wrong-architecture',
    pattern: /exec format error/i,
    predicate: "has a program that the node's processor cannot run",
    remedy: 'Use an image built for this architecture, or select nodes by kubernetes.io/arch,',
    isInSpec: true,
    isConclusive: true,
  },
  {
    id: 'processor-too-old',
    pattern: /CPU does not support x86-64-v\d/,
    predicate: "needs instructions that the node's processor lacks",
    remedy: 'Run it on a node with a newer processor, or give virtual machines a newer CPU model',
    isConclusive: true,
  },
  {
    id: 'command-not-found',
    pattern:
      /executable file (`[^`]{1,200}` )?not found|: command not found|sh: (\d+: )?[^ ]{1,200}: not found|exec:? "?[^ ]{1,200}: (stat [^ ]{1,200}: )?no such file/,
    predicate: 'is told to run a program that its image does not have',
    remedy: 'Correct the command or the image',
    isInSpec: true,
    isConclusive: true,
  },
  {
    id: 'broken-image',
    pattern:
      /GLIBC(XX)?_[\d.]{1,12}' not found|error while loading shared libraries|ModuleNotFoundError|ImportError|Cannot find module|ClassNotFoundException|NoClassDefFoundError|UnsupportedClassVersionError/,
    predicate: 'lacks a library that it needs',
    remedy: 'Go back to the last image that worked, or use a rebuilt one,',
    isInSpec: true,
  },
  {
    id: 'heap-exhausted',
    pattern: /OutOfMemoryError|heap out of memory|runtime: out of memory|[Cc]annot allocate memory/,
    predicate: 'runs out of heap',
    remedy: "Raise the program's heap size, and the memory limit with it,",
    isInSpec: true,
  },
  {
    id: 'disk-error',
    pattern: /input\/output error|structure needs cleaning/i,
    predicate: 'gets I/O errors from its disk',
    remedy: "Check the device behind its volume in the node's kernel log, and repair or replace it",
    avoid: 'Do not wipe or re-create the volume before you know that its data has a good copy elsewhere.',
  },
  {
    id: 'disk-full',
    pattern: /no space left on device|disk quota exceeded/i,
    predicate: 'has run out of disk space',
    remedy: 'Expand the volume that holds the quoted path, or free space on it',
    avoid: "Do not delete the claim, or a database's write-ahead logs, to make room: that loses data.",
  },
  {
    id: 'file-not-writable',
    pattern: /permission denied|read-only file system|operation not permitted|\bEACCES\b/i,
    predicate: 'is refused something by the operating system',
    remedy: 'Give it a writable volume, or the user, fsGroup or capability that the quoted operation needs,',
    isInSpec: true,
    avoid: 'Do not make the container privileged to get past this: that hands it the node.',
  },
  {
    id: 'port-in-use',
    pattern: /address already in use|\bEADDRINUSE\b/i,
    predicate: 'finds its port taken',
    remedy: 'Find what else listens on the quoted port, in the pod or on its node, and move one of the two',
  },
  {
    id: 'login-refused',
    pattern:
      /authentication failed|Access denied for user|\bWRONGPASS\b|\bNOAUTH\b|invalid (credentials|password)|incorrect (user ?name or )?password/i,
    predicate: 'has its credentials refused',
    remedy: 'Bring the credentials that it is given in line with those that the server expects',
  },
  {
    id: 'dependency-unreachable',
    pattern:
      /connection refused|no such host|i\/o timeout|no route to host|network is unreachable|\bE(CONNREFUSED|NOTFOUND|TIMEDOUT)\b|UnknownHostException|could not (connect|translate host)|Name or service not known|host not found|can't (resolve|find) |bad address|Can't connect to|Communications link failure|dial unix/i,
    predicate: 'cannot reach something that it depends on',
    remedy: 'Check that the quoted address is right, and that what should answer there is up and reachable',
  },
  {
    id: 'missing-file',
    pattern: /no such file or directory|FileNotFound|\bENOENT\b/i,
    predicate: 'needs a file that is not there',
    remedy: 'Mount the quoted file, or correct its path,',
    isInSpec: true,
  },
  {
    id: 'bad-configuration',
    pattern:
      /(invalid|parsing|parse|loading|load|bad) (the )?config|yaml: (line \d|unmarshal)|unknown directive|environment variable|must be (set|specified)|is not set\b|is required\b|KeyError/i,
    predicate: 'rejects its configuration',
    remedy: 'Correct the setting that the quoted line names, in the ConfigMap, Secret or environment that supplies it',
  },
  {
    id: 'panic',
    pattern: /^(panic|fatal error): |\bpanicked at\b|Segmentation fault|\bSIGSEGV\b/,
    predicate: 'panics',
    remedy: 'Undo the last change to its image or configuration, and take the stack trace to its makers',
  },
];
