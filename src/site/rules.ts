import { readdir, realpath, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import type { Analyzer } from '../contract/index.ts';
import { InputError, type Input } from '../input/index.ts';
import { compileCondition } from './condition.ts';
import { readConfigFile } from './config-file.ts';
import { compileSignature } from './log-pattern.ts';
import { logRule, objectRule, ruleId } from './rule-analyzer.ts';
import { ruleFile } from './rule-schema.ts';

/** Turns rule files, and folders of them, into analyzers. None may lie inside one of the `inputs`. */
export async function loadRules(paths: readonly string[], inputs: readonly Input[] = []): Promise<Analyzer[]> {
  const analyzers = new Map<string, Analyzer>();
  for (const file of (await Promise.all(paths.map(filesAt))).flat()) {
    await refuseIfInside(file, inputs);
    const { content, mistake } = await readConfigFile(file, ruleFile);
    for (const [index, rule] of content.rules.entries()) {
      const id = ruleId(rule);
      if (analyzers.has(id))
        throw mistake(['rules', index, 'id'], `expected an id of its own, but ${rule.id} is taken`);
      try {
        analyzers.set(
          id,
          rule.log
            ? logRule(rule, compileSignature(id, rule.log))
            : objectRule(rule, compileCondition(rule.when ?? '')),
        );
      } catch (error) {
        const expected = rule.log ? 'an RE2 regular expression' : 'a CEL expression';
        throw mistake(['rules', index, rule.log ? 'log' : 'when'], `expected ${expected}: ${(error as Error).message}`);
      }
    }
  }
  return [...analyzers.values()];
}

async function filesAt(path: string): Promise<string[]> {
  const info = await stat(path).catch(() => undefined);
  if (!info?.isDirectory()) return [path];
  const names = (await readdir(path, { recursive: true })).filter((name) =>
    /(^|[\\/])[^.\\/][^\\/]*\.ya?ml$/.test(name),
  );
  if (names.length === 0) throw new InputError(`${path} holds no .yaml rule file.`);
  return names.sort().map((name) => join(path, name));
}

/** Whoever made a dump must not get to write the advice that is given about it. */
async function refuseIfInside(file: string, inputs: readonly Input[]): Promise<void> {
  const resolved = (path: string) => realpath(path).catch(() => path);
  for (const input of inputs) {
    if (typeof input === 'string' && (await resolved(file)).startsWith((await resolved(input)) + sep)) {
      throw new InputError(
        `${file} lies inside the input ${input}, and rules are never loaded from a dump. Move it out.`,
      );
    }
  }
}
