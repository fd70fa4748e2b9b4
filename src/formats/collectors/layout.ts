import type { InputFile } from '../../input/index.ts';
import type { Format, FormatReader, Outcome } from '../format.ts';
import type { Intake } from '../intake.ts';

/** The names in angle brackets of a path pattern. One in an optional group may be empty. */
type Names<Pattern extends string> = Pattern extends `${string}<${infer Name}>${infer Rest}`
  ? (Name extends `${infer Bare}=${string}` ? Bare : Name) | Names<Rest>
  : never;

/** A file that stands where a collector puts one. */
export type Found<Name extends string = never> = Readonly<Record<Name, string>> & {
  readonly file: InputFile;
  /** What precedes the pattern in its path. */
  readonly root: string;
};

export interface Route {
  readonly path: RegExp;
  /** How the file must start, where the path alone is no sound sign. */
  readonly opening: RegExp | undefined;
  readonly read: (found: Found) => Promise<Outcome> | Outcome;
}

/** How one collector lays out its files. */
export interface Layout {
  /** The first that fits a file reads it. */
  readonly routes: readonly Route[];
  /** Patterns of what is never opened. */
  readonly ignored?: readonly string[];
  /** Patterns of what other formats may read, and is harmless if none does. They count only at a root that was read. */
  readonly harmless?: readonly string[];
  readonly finish?: () => void;
}

const TOKENS: Readonly<Record<string, string>> = { '**': '.*', '*': '[^/]*', '.': '\\.', '(': '(?:' };

/**
 * A pattern matches the end of a path, from the start of a segment. `<name>` captures text within a segment and
 * `<name=regex>` what that says; `*` and `**` are globs; `(a|b)` and `?` are as in a regular expression.
 */
function compile(...patterns: readonly string[]): RegExp {
  const sources = patterns.map((pattern) =>
    pattern.replace(/<(\w+)(?:=([^>]+))?>|\*\*|[*.(]/g, (token, name?: string, regex = '[^/]+') =>
      name ? `(?<${name}>${String(regex)})` : (TOKENS[token] ?? token),
    ),
  );
  return new RegExp(`(?:^|/)(?:${sources.join('|')})$`);
}

const rootOf = ({ input, index, 0: matched }: RegExpExecArray) =>
  input.slice(0, matched[0] === '/' ? index + 1 : index);

export function route<Pattern extends string>(
  pattern: Pattern,
  read: (found: Found<Names<Pattern>>) => Promise<Outcome> | Outcome,
  opening?: RegExp,
): Route {
  return { path: compile(pattern), opening, read: read as Route['read'] };
}

/** The format of a collector that is told by its paths. */
export function collector(name: string, describe: (intake: Intake) => Layout): Format {
  return { name, open: (intake) => readerOf(name, intake, describe(intake)) };
}

const OPENING_BYTES = 512;

function readerOf(name: string, intake: Intake, { routes, finish, ...layout }: Layout): FormatReader {
  const ignored = layout.ignored && compile(...layout.ignored);
  const harmless = layout.harmless?.map((pattern) => compile(pattern)) ?? [];
  const wrote = (root: string) => intake.sites.get(root)?.collectors.has(name) === true;
  return {
    ignores: (path) => ignored?.test(path) ?? false,
    read(file) {
      for (const { path, opening, read } of routes) {
        const match = path.exec(file.path);
        if (!match || opening?.test(file.head.toString('latin1', 0, OPENING_BYTES)) === false) continue;
        const root = rootOf(match);
        intake.place(file.path, root);
        intake.siteAt(root).collectors.add(name);
        const names = Object.entries<string | undefined>(match.groups ?? {}).map(([key, text = '']) => [key, text]);
        return read({ ...(Object.fromEntries(names) as object), file, root });
      }
      return undefined;
    },
    finish,
    excuses: (path) =>
      harmless.some((pattern) => {
        const match = pattern.exec(path);
        return match !== null && wrote(rootOf(match));
      }),
  };
}

/** Records the time, in UTC, that a collector wrote into the name of a root or of the input itself. */
export function stampFromName(intake: Intake, root: string, pattern: RegExp): void {
  const [, ...fields] = [...`${intake.name}/${root}`.matchAll(pattern)].at(-1) ?? [];
  const time = Date.parse(`${fields.slice(0, 3).join('-')}T${fields.slice(3).join(':')}Z`);
  if (Number.isFinite(time)) intake.siteAt(root).records.stamps.push(time);
}

export const rootsOf = (intake: Intake, { name }: Format): string[] =>
  [...intake.sites.values()].filter(({ collectors }) => collectors.has(name)).map(({ root }) => root);
