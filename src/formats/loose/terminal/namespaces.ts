import { append, isKind, type GroupKind } from '../../../contract/index.ts';
import { Kinds } from '../../../kube/kinds.ts';
import { theOnly, type Survey } from '../survey.ts';

const NAME = '[a-z0-9][a-z0-9.-]{0,252}';
const NAMESPACE = '[a-z0-9][a-z0-9-]{0,62}';

/** How the scheduler, the kubelet and a drain name a pod together with its namespace. */
const POD_MENTIONS = [
  `(?:assigned|[Pp]od[ =]"?) ?(?<namespace>${NAMESPACE})/(?<pod>${NAME})`,
  `[ "=](?<pod>${NAME})_(?<namespace>${NAMESPACE})\\(`,
  `pods?/"(?<pod>${NAME})" -n "(?<namespace>${NAMESPACE})"`,
  `/containerLogs/(?<namespace>${NAMESPACE})/(?<pod>${NAME})`,
].map((source) => new RegExp(source, 'g'));

/** Tells the namespace of an object that was shown without one. */
export class NamespaceClues {
  private mentions: Map<string, string[]> | undefined;

  constructor(
    private readonly survey: Survey,
    private readonly text: string,
  ) {}

  of(kind: GroupKind, name: string): string | undefined {
    return this.survey.namespaceOf(kind, name) ?? (isKind(kind, Kinds.Pod) ? this.ofPod(name) : undefined);
  }

  private ofPod(name: string): string | undefined {
    if (!this.mentions) {
      this.mentions = new Map();
      for (const { groups: { pod = '', namespace = '' } = {} } of POD_MENTIONS.flatMap((pattern) => [
        ...this.text.matchAll(pattern),
      ]))
        append(this.mentions, pod, namespace);
    }
    return theOnly(this.mentions.get(name) ?? []);
  }
}
