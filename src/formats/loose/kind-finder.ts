import { kindKey, type GroupKind, type KindInfo } from '../../contract/index.ts';
import type { Shown } from '../../documents/index.ts';
import { guessPlural, Kinds } from '../../kube/kinds.ts';
import type { Survey } from './survey.ts';

/** Words that end the names of many kinds, and so tell where a capital letter belongs. */
const LAST_WORD =
  /(?<=..)(?:cluster|machine|controlplane|config(?:uration)?|policy|set|class|pool|group|request|release|repository|secret|store|monitor|rule|issuer|binding|claim|snapshot|volume|source|template|instance|service|route|user|topic|backup|system|queue|database|server|profile|plan|run|chart|object|provider|job|node|manager)$/;

/** Works out what kind a command, a row or an error means, even one whose definition was not pasted. */
export class KindFinder {
  private capitalised: Map<string, string> | undefined;

  /** `text` is searched for how a kind is spelled. */
  constructor(
    private readonly survey: Survey,
    private readonly text: string,
  ) {}

  known(resource: string): KindInfo | undefined {
    if (/^projects?(?:\.project\.openshift\.io)?$/.test(resource)) return Kinds.Namespace;
    return this.survey.kinds.resolve(resource);
  }

  find(resource: string): KindInfo {
    const known = this.known(resource) ?? this.survey.guessedKinds.get(resource);
    if (known) return known;
    const guess = this.guess(resource.toLowerCase());
    this.survey.guessedKinds.set(resource, guess);
    return guess;
  }

  /** For a kind that is spelled out in full. */
  named({ group = '', kind }: GroupKind, namespaced: boolean): KindInfo {
    return this.survey.kinds.describe({ group, kind }) ?? { group, kind, plural: guessPlural(kind), namespaced };
  }

  definitionOf({ plural, group }: KindInfo): Shown | undefined {
    const seen = this.survey.all(Kinds.CustomResourceDefinition).get(`${plural}.${group}`);
    return seen?.find(({ shown }) => shown.child('spec')?.child('versions'))?.shown;
  }

  private guess(resource: string): KindInfo {
    const [name = '', ...rest] = resource.split('.');
    const singulars = [name.replace(/ies$/, 'y'), name.replace(/es$/, ''), name.replace(/s$/, ''), name];
    this.capitalised ??= new Map(this.text.match(/\b[A-Z][A-Za-z0-9]{2,62}\b/g)?.flatMap(spelling));
    const spelled = singulars.map((singular) => this.capitalised?.get(singular)).find(Boolean);
    const kind = spelled ?? capitalise(singularOf(name).replace(LAST_WORD, capitalise));
    const plural = guessPlural(kind);
    const group = rest.filter((part, at) => at > 0 || !/^v\d/.test(part)).join('.') || this.groupOf(plural, kind);
    const guess = { group, kind, plural, namespaced: !/^cluster./.test(kind.toLowerCase()) };
    // The singular and the plural must come to the same.
    return [...this.survey.guessedKinds.values()].find((other) => kindKey(other) === kindKey(guess)) ?? guess;
  }

  /** From the name of its CRD, or a qualified name anywhere in the text. */
  private groupOf(plural: string, kind: string): string {
    const defined = [...this.survey.all(Kinds.CustomResourceDefinition).keys()].find((name) =>
      name.startsWith(`${plural}.`),
    );
    if (defined || !/^\w+$/.test(plural)) return defined?.slice(plural.length + 1) ?? '';
    const qualified = new RegExp(
      `(?<![\\w.-])(?:${plural}|${kind.toLowerCase()})\\.((?:[a-z0-9-]{1,63}\\.){1,6}[a-z]{2,10})\\b`,
    );
    return qualified.exec(this.text)?.[1] ?? '';
  }
}

/** Only a singular with a capital inside tells more than a guess would. */
const spelling = (word: string): [string, string][] =>
  /[a-z]/.test(word) && /.[A-Z]/.test(word) && !/[^su]s$/.test(word) ? [[word.toLowerCase(), word]] : [];

const capitalise = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

function singularOf(name: string): string {
  if (name.endsWith('ies')) return name.replace(/ies$/, 'y');
  if (/(?:ss|us|is|x|ch|sh)es$/.test(name) && !name.endsWith('caches')) return name.slice(0, -2);
  return /(?:ss|us|redis)$/.test(name) ? name : name.replace(/s$/, '');
}
