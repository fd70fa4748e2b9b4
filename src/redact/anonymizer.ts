import { Aliases, kindOfAlias, type AliasKind, type AliasMap } from './aliases.ts';
import { addHost, addIdentifier, addOwnDomain, discover } from './identifiers.ts';

/** A name that is known to identify the site, whatever it looks like. */
export type Identifier = readonly [kind: AliasKind, name: string];

/** A cut may have left half a name, which nothing would recognise. */
const AROUND_CUT = /(?<![\w.:@-])[\w.:@-]*…[\w.:@-]*|…[\w.:@-]*/g;

/** Replaces what identifies a site. It reads all the texts first, so that a name is replaced even where it is bare. */
export class Anonymizer {
  private readonly aliases: Aliases;
  private readonly used = new Set<string>();
  private readonly pattern: RegExp;

  constructor(known: readonly Identifier[], texts: readonly string[], earlier?: AliasMap) {
    const aliases = new Aliases(earlier);
    for (const [kind, name] of known) {
      if (kind === 'host') addHost(aliases, name);
      else if (kind === 'domain') addOwnDomain(aliases, name);
      else addIdentifier(aliases, kind, name);
    }
    const hosts = anyOf(aliases.names.filter((name) => kindOfAlias(aliases.of(name) ?? '') === 'host'));
    for (const text of texts) discover(aliases, text.replace(AROUND_CUT, '…'), (rest) => rest.replace(hosts, ' '));
    this.aliases = aliases;
    this.pattern = anyOf(aliases.names);
  }

  replace(text: string): string {
    return text.replace(AROUND_CUT, '…').replace(this.pattern, (name) => {
      const alias = this.aliases.of(name) ?? 'anon';
      this.used.add(alias);
      return alias;
    });
  }

  /** How many different things have been replaced, by kind. */
  get counts(): Record<string, number> {
    const counts: Record<string, number> = {};
    for (const kind of [...this.used].map(kindOfAlias).sort()) counts[kind] = (counts[kind] ?? 0) + 1;
    return counts;
  }

  get map(): AliasMap {
    return this.aliases.toMap();
  }
}

/** Longest first, and never as part of a longer word or number. An escape such as `\n` or `%2F` may come before. */
function anyOf(names: readonly string[]): RegExp {
  const escaped = names.toSorted((a, b) => b.length - a.length).map((name) => name.replace(/[^\w-]/g, '\\$&'));
  const start = String.raw`(?:(?<![a-z\d])|(?<=\\[nt]|%[\da-f]{2}))`;
  return new RegExp(String.raw`${start}(?:${escaped.join('|') || '(?!)'})(?![a-z\d])`, 'gi');
}
