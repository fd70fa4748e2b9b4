import { uniqueBy, type Advice, type Cluster, type Command, type Step } from '../contract/index.ts';

/** Quotes for a POSIX shell. Names from a dump are untrusted, and these commands get pasted into one. */
export function shellQuote(argument: string): string {
  const printable = argument.replace(/\p{Cc}/gu, ' ');
  return /^[\w@%+=:,./-]+$/.test(printable) ? printable : `'${printable.replaceAll("'", `'\\''`)}'`;
}

export function formatCommand({ argv, stdin, saveAs }: Command, cli: Cluster['cli']): string {
  const words = argv.map((word, index) => (index === 0 && word === 'kubectl' ? cli : shellQuote(word)));
  const line = [...words, ...(saveAs ? ['>', shellQuote(saveAs.replaceAll('/', '_'))] : [])].join(' ');
  if (stdin === undefined) return line;
  const body = stdin.replace(/[^\P{Cc}\n]/gu, ' ').trimEnd();
  let delimiter = 'EOF';
  while (body.includes(delimiter)) delimiter += '_';
  return `${line} <<'${delimiter}'\n${body}\n${delimiter}`;
}

/** The same command, or the same words without one, is said once. */
export function toSteps(advice: readonly Advice[], cli: Cluster['cli']): Step[] {
  const steps = advice.map(({ text, command, risk }) => ({
    text,
    ...(command && { command: formatCommand(command, cli) }),
    risk,
  }));
  return uniqueBy(steps, ({ text, command }) => `${text}\n${command ?? ''}`);
}
