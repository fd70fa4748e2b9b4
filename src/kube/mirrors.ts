export interface ImageReference {
  readonly registry: string;
  /** With its registry, and without tag or digest. */
  readonly repository: string;
  readonly by: 'tag' | 'digest';
  /** `:tag` or `@digest`. A digest wins where both are written. */
  readonly suffix: string;
}

/** Reads an image reference, giving a short name the defaults that it would get from Docker Hub. */
export function parseImage(image: string): ImageReference {
  const [tagged = '', digest] = image.split('@');
  const colon = tagged.lastIndexOf(':');
  const hasTag = colon > tagged.lastIndexOf('/');
  const name = hasTag ? tagged.slice(0, colon) : tagged;
  const [first = '', ...rest] = name.split('/');
  const hasRegistry = rest.length > 0 && (/[.:]/.test(first) || first === 'localhost');
  const registry = hasRegistry ? first : 'docker.io';
  const path = hasRegistry ? rest.join('/') : name;
  return {
    registry,
    repository: `${registry}/${registry === 'docker.io' && !path.includes('/') ? 'library/' : ''}${path}`,
    by: digest ? 'digest' : 'tag',
    suffix: digest ? `@${digest}` : hasTag ? tagged.slice(colon) : ':latest',
  };
}

/** The part of a repository that a scope covers: a registry, a path in it, or `*.domain` on any port. Only whole segments match. */
export function coveredBy(scope: string, { registry, repository }: ImageReference): string | undefined {
  const host = registry.replace(/:\d{1,5}$/, '');
  if (scope.startsWith('*.')) return host.endsWith(scope.slice(1)) ? host : undefined;
  return repository === scope || repository.startsWith(`${scope}/`) ? scope : undefined;
}

export interface MirrorRule {
  readonly source: string;
  readonly mirrors: readonly string[];
  readonly by: 'tag' | 'digest';
  readonly neverContactSource: boolean;
}

export interface PullRoute<Rule extends MirrorRule> {
  /** The rules of the most specific source that apply to this pull. */
  readonly rules: readonly Rule[];
  /** Those that cover the image, but only when it is pulled the other way. */
  readonly otherWay: readonly Rule[];
  /** The full references that are tried before the source, in order. */
  readonly mirrors: readonly string[];
  readonly contactsSource: boolean;
}

/**
 * Where the runtime looks for an image. All rules become one table of sources, of which only the longest match is
 * used, so a specific digest rule hides a general tag rule.
 */
export function routePull<Rule extends MirrorRule>(image: ImageReference, all: readonly Rule[]): PullRoute<Rule> {
  const covering = all.filter(({ source }) => coveredBy(source, image) !== undefined);
  const longest = covering.reduce((most, { source }) => Math.max(most, source.length), 0);
  const closest = covering.filter(({ source }) => source.length === longest);
  const rules = closest.filter(({ by }) => by === image.by);
  const mirrors = rules.flatMap(({ source, mirrors }) => {
    const rest = image.repository.slice(coveredBy(source, image)?.length);
    return mirrors.map((mirror) => `${mirror}${rest}${image.suffix}`);
  });
  return {
    rules,
    otherWay: closest.filter(({ by }) => by !== image.by),
    mirrors: [...new Set(mirrors)],
    contactsSource: !closest.some(({ neverContactSource }) => neverContactSource),
  };
}
