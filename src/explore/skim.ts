// Reads only those files of an unpacked must-gather that can hold an answer, where that cannot change the answer.
import { statSync } from 'node:fs';
import { readCapture, type Capture, type CaptureOptions } from '../capture.ts';
import { collectors } from '../formats/collectors/index.ts';
import { looseDocuments } from '../formats/loose/documents.ts';
import { InputError, type Input, type InputVisitor } from '../input/index.ts';

/** What the path of a file says that it holds. */
export type Place = { readonly root: string; readonly namespace?: string; readonly name?: string } & (
  { readonly holds: 'objects'; readonly plural: string } | { readonly holds: 'pod-log' | 'host-log' }
);

const ROOT = '^(?<root>(?:.*/)?)';
const POD = `${ROOT}namespaces/(?<namespace>[^/]+)/pods/(?<name>[^/]+)/`;
const POD_LOG = new RegExp(`${POD}[^/]+/[^/]+/logs/(?:rotated/[^/]+|(?:current|previous)(?:\\.insecure)?\\.log)$`);
const POD_FILE = new RegExp(`${POD}\\k<name>\\.yaml$`);
const OBJECT_FILE = new RegExp(
  `${ROOT}(?:namespaces/(?<namespace>[^/]+)|cluster-scoped-resources)/(?!pods/)[^/]+/(?<plural>[^/.]+)(?:/(?<name>[^/]+))?\\.yaml$`,
);
const HOST_LOG = new RegExp(
  `${ROOT}(?:(?:host_service_logs|audit_logs|static-pods)/[^/]+/[^/]+\\.log|nodes/[^/]+/[^/]+_logs_kubelet)(?:\\.gz)?$`,
);

export function placeOf(path: string): Place | undefined {
  const objects = (POD_FILE.exec(path) ?? OBJECT_FILE.exec(path))?.groups;
  if (objects) return { ...objects, root: objects.root ?? '', holds: 'objects', plural: objects.plural ?? 'pods' };
  const podLog = POD_LOG.exec(path)?.groups;
  const log = podLog ?? HOST_LOG.exec(path)?.groups;
  const component = /static-pods\/([^/]+)\/[^/]+$/.exec(path)?.[1];
  if (log && component) return { root: log.root ?? '', holds: 'pod-log', namespace: `openshift-${component}` };
  return log && { ...log, root: log.root ?? '', holds: podLog ? 'pod-log' : 'host-log' };
}

/** The same visitor, with some of its answers replaced. */
export const overriding = (visitor: InputVisitor, changes: Partial<InputVisitor>): InputVisitor =>
  new Proxy(visitor, {
    get: (target, key: keyof InputVisitor) => changes[key] ?? target[key].bind(target),
  });

export interface Skim {
  wants(place: Place): boolean;
  /** Whether what was read settles the question. Throwing an `InputError` says that it does not. */
  suffices(capture: Capture): boolean;
}

/** These tell one cluster from another. */
const IDENTIFYING = new Set(['clusterversions', 'infrastructures', 'namespaces', 'nodes', 'hostedclusters']);
const identifies = (place: Place) =>
  place.holds === 'objects' &&
  (IDENTIFYING.has(place.plural) || (place.plural === 'services' && place.namespace === 'default'));

/** Their values are masked wherever they turn up. */
const holdsSecrets = (place: Place) => place.holds === 'objects' && place.plural === 'secrets';

/** Pasted text and loose logs are understood with the help of all the objects beside them. */
const SELF_CONTAINED = new Set([...collectors, looseDocuments].map(({ name }) => name));

const STAMP = /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d/m;

export const isFolder = (input: Input): boolean =>
  typeof input === 'string' && statSync(input, { throwIfNoEntry: false })?.isDirectory() === true;

/** Reads more, and in the end everything, until the part is sure to give the same answer as the whole. */
export async function skim(
  inputs: readonly Input[],
  options: CaptureOptions,
  plan: Skim | undefined,
): Promise<Capture> {
  if (!plan || !inputs.every(isFolder)) return readCapture(inputs, options);
  for (const hasAllObjects of [false, true]) {
    const wants = (place: Place) => (hasAllObjects && place.holds === 'objects') || plan.wants(place);
    try {
      const { capture, roots } = await readPart(inputs, options, wants);
      // Without a stamp, the capture time is the newest time in any file.
      if (roots.some(({ isStamped, lacks }) => lacks.size > 0 && !isStamped) || !isSelfContained(capture)) break;
      // Of several dumps, one may supersede another, which is settled object by object.
      const isComparable = roots.length === 1 || roots.every(({ lacks }) => !lacks.has('objects'));
      if (isComparable && plan.suffices(capture)) return capture;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return readCapture(inputs, options);
}

const isSelfContained = ({ inputs }: Capture) =>
  inputs.every(({ formats }) => formats.every((name) => SELF_CONTAINED.has(name)));

async function readPart(inputs: readonly Input[], options: CaptureOptions, wants: Skim['wants']) {
  const stamped = new Set<string>();
  const sampled = new Set<string>();
  const lacking = new Map<string, Set<Place['holds']>>();
  const intercept = (visitor: InputVisitor, input: number) =>
    overriding(visitor, {
      ignores(path) {
        const place = placeOf(path);
        if (!place) return visitor.ignores(path);
        const root = `${input}/${place.root}`;
        const lacks = lacking.get(root) ?? new Set();
        // A root counts as a dump only if it has objects, so it keeps one file of them.
        const isSample = place.holds === 'objects' && !sampled.has(root);
        if (isSample) sampled.add(root);
        const isWanted = isSample || identifies(place) || holdsSecrets(place) || wants(place);
        lacking.set(root, isWanted ? lacks : lacks.add(place.holds));
        return !isWanted || visitor.ignores(path);
      },
      file(file) {
        const root = /^((?:.*\/)?)timestamp$/.exec(file.path)?.[1];
        if (root !== undefined && STAMP.test(file.head.toString())) stamped.add(`${input}/${root}`);
        return visitor.file(file);
      },
    });
  const capture = await readCapture(inputs, { ...options, intercept });
  return { capture, roots: [...lacking].map(([root, lacks]) => ({ isStamped: stamped.has(root), lacks })) };
}
