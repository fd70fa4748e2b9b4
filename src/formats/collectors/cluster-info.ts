import type { GroupKind } from '../../contract/index.ts';
import type { InputFile } from '../../input/index.ts';
import { Kinds } from '../../kube/kinds.ts';
import type { Format } from '../format.ts';
import type { Intake } from '../intake.ts';
import { acceptClaim, type WholeList } from '../objects.ts';
import { readStream } from './cluster-info-stream.ts';
import { collector, route } from './layout.ts';

/** As it is asked for in each namespace. */
const ROUND = [
  Kinds.Event,
  Kinds.ReplicationController,
  Kinds.Service,
  Kinds.DaemonSet,
  Kinds.Deployment,
  Kinds.ReplicaSet,
  Kinds.Pod,
];
const LISTS = '(events|replication-controllers|services|daemonsets|deployments|replicasets|pods)';

/** `kubectl get` writes a plain `List`. In YAML the kind comes last, but the items show it by having none. */
const TYPED_LIST =
  /^\{\s*"kind": "\w+List"|^(?:---\n)?apiVersion: (?:apps\/)?v1\nitems:(?: \[\]| null)?\n(?:kind: \w+List|- (?!apiVersion)\w+:)/;
const STREAM =
  /^(?:(?:Warning: |[WE]\d{4} |.{0,200} cluster-info dump)[^|\n]*\n){0,5}\s*(?:\{\s*"kind": "NodeList"|(?:---\n)?apiVersion: v1\nitems:(?:\n- metadata:|.*\nkind: NodeList))|^==== START logs/;

/** `kubectl cluster-info dump`, as a folder or as one stream. */
export const clusterInfo: Format = collector('kubectl cluster-info dump', (intake) => {
  const inFolders: { list: WholeList; root: string; namespace?: string }[] = [];
  const readInFolder = async (file: InputFile, root: string, namespace?: string) => {
    const { lists, outcome } = await readStream(intake, file);
    const [list] = lists;
    if (list && lists.length === 1) inFolders.push({ list, root, namespace });
    else acceptStream(intake, lists);
    return outcome;
  };
  return {
    routes: [
      route('nodes.(json|yaml)', ({ file, root }) => readInFolder(file, root), TYPED_LIST),
      route(
        `<namespace=[a-z0-9-]+>/${LISTS}.(json|yaml)`,
        ({ file, root, namespace }) => readInFolder(file, root, namespace),
        TYPED_LIST,
      ),
      route('*/*/logs.txt', async ({ file }) => (await readStream(intake, file)).outcome, /^==== START logs/),
      route(
        '*',
        async ({ file }) => {
          // Two streams in one folder may be of two clusters.
          intake.place(file.path, `${file.path}/`);
          const { lists, outcome } = await readStream(intake, file);
          acceptStream(intake, lists);
          return outcome;
        },
        STREAM,
      ),
    ],
    finish() {
      // Nothing else writes `replication-controllers`, while anyone may save one filtered `PodList`.
      const roots = new Set(
        inFolders.filter(({ list }) => isListOf(list, Kinds.ReplicationController)).map(({ root }) => root),
      );
      for (const { list, root, namespace } of inFolders) if (roots.has(root)) acceptClaim(intake, list, { namespace });
    },
  };
});

/** Whatever the group, since workloads were once in `extensions`. */
const isListOf = (list: WholeList | undefined, { kind }: GroupKind) => list?.kind?.kind === kind;

/** An empty list does not name its namespace, so it takes that of the round that it stands in. */
function acceptStream(intake: Intake, lists: readonly WholeList[]): void {
  for (const [index, list] of lists.entries()) {
    if (isListOf(list, Kinds.Node) && isListOf(lists[index + 1], Kinds.Event)) acceptClaim(intake, list, {});
    const round = lists.slice(index, index + ROUND.length);
    if (!ROUND.every((kind, step) => isListOf(round[step], kind))) continue;
    const [namespace, ...others] = new Set(round.flatMap(({ objects }) => objects.map((object) => object.namespace)));
    if (namespace && others.length === 0) for (const member of round) acceptClaim(intake, member, { namespace });
  }
}
