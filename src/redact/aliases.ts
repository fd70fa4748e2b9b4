import { RedactionError } from './error.ts';

const MAP_VERSION = 1;

/** The key to anonymized reports: each real name, in lower case, with its alias. It never leaves the site. */
export interface AliasMap {
  readonly aliasMapVersion: typeof MAP_VERSION;
  readonly aliases: Readonly<Record<string, string>>;
}

export type AliasKind = 'host' | 'domain' | 'ip' | 'mac' | 'email' | 'cluster' | 'account' | 'user';

/** An alias is a running number, so nothing about the name can be worked out from it. */
const ALIAS = /^anon-([a-z]{1,20})-(\d{1,9})(?:\.example)?$/;

export const kindOfAlias = (alias: string): string => ALIAS.exec(alias)?.[1] ?? '';

/** Hands out aliases, going on from those of an earlier capture. */
export class Aliases {
  private readonly byName: Map<string, string>;
  private readonly highest = new Map<string, number>();

  constructor(earlier?: AliasMap) {
    this.byName = new Map(Object.entries(earlier?.aliases ?? {}));
    for (const alias of this.byName.values()) {
      const [, kind = '', number] = ALIAS.exec(alias) ?? [];
      this.highest.set(kind, Math.max(this.highest.get(kind) ?? 0, Number(number)));
    }
  }

  /** Gives one alias to several spellings of the same thing. One that has an alias keeps it. */
  add(kind: AliasKind, ...spellings: string[]): void {
    const names = spellings.map((name) => name.toLowerCase()).filter((name) => name && !name.includes('anon-'));
    const [first] = names;
    if (first === undefined) return;
    const alias = this.byName.get(first) ?? this.next(kind);
    for (const name of names) if (!this.byName.has(name)) this.byName.set(name, alias);
  }

  of(name: string): string | undefined {
    return this.byName.get(name.toLowerCase());
  }

  get names(): string[] {
    return [...this.byName.keys()];
  }

  toMap(): AliasMap {
    return { aliasMapVersion: MAP_VERSION, aliases: Object.fromEntries(this.byName) };
  }

  private next(kind: AliasKind): string {
    const number = (this.highest.get(kind) ?? 0) + 1;
    this.highest.set(kind, number);
    return `anon-${kind}-${number}${kind === 'domain' ? '.example' : ''}`;
  }
}

export const formatAliasMap = (map: AliasMap): string => `${JSON.stringify(map, undefined, 2)}\n`;

export function parseAliasMap(text: string): AliasMap {
  const { aliasMapVersion, aliases } = parseObject(text);
  if (typeof aliasMapVersion === 'number' && aliasMapVersion > MAP_VERSION)
    throw new RedactionError(`The alias map has version ${aliasMapVersion}, which needs a newer gatherlens.`);
  if (aliasMapVersion !== MAP_VERSION || typeof aliases !== 'object' || aliases === null)
    throw new RedactionError('The file is not an alias map: it needs "aliasMapVersion": 1 and "aliases".');
  const entries = Object.entries(aliases).map(([name, alias]: [string, unknown], index): [string, string] => {
    if (name !== '' && typeof alias === 'string' && ALIAS.test(alias)) return [name.toLowerCase(), alias];
    throw new RedactionError(`Entry ${index + 1} of the alias map is not a name with an alias like "anon-host-1".`);
  });
  return { aliasMapVersion, aliases: Object.fromEntries(entries) };
}

function parseObject(text: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(text) as object) };
  } catch {
    throw new RedactionError('The alias map is not valid JSON.');
  }
}
