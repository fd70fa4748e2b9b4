import type { Cluster, KubeObject, Log, LogLine, Signature } from '../../src/contract/index.ts';
import { matchesIn } from '../../src/views/logs.ts';
import { ancestorsOf, isWorkload } from '../../src/views/owners.ts';
import type { Container } from '../../src/views/pods.ts';
import { FAULTS, type Fault } from './faults.ts';

/** The goroutine dump that follows a panic can be longer than the tail that is kept. */
export const goPanic: Signature = {
  id: 'pods/go-panic',
  literals: ['panic: ', 'fatal error: '],
  pattern: /^(?:panic|fatal error): /,
};

const STACK_FRAME =
  /^(\s+(at |File "|\/|from |\.\.\. \d)|\t|goroutine \d|created by |[\w./*()[\]-]{1,200}\([^ ]{0,60}(, [^ ]{1,60}){0,20}\)$|\s*\d+: )/;
const FATAL =
  /^(panic: |fatal error: |F\d{4} |Error: |Caused by: |Exception in thread|Unhandled exception|[\w.]{0,80}(Error|Exception)( \[\w+\])?: )|\b(FATAL|CRITICAL|PANIC)\b|\[(emerg|crit)\]|level"?[=:] ?"?(fatal|panic|crit)|\bpanicked at\b|\b[Ff]atal( error)?:| [FC] \| /;
const ERROR =
  /^E\d{4} |\b(ERROR|ERR|SEVERE)\b|level"?[=:] ?"?err|\b[Ee]rror\b|\b([Ff]ailed|[Uu]nable) to\b|\b([Cc]annot|[Cc]ould not|can't)\b|Exception\b| E \| /;
const CALM = /^[IW]\d{4} |level"?[=:] ?"?(info|debug|warn)|\b(INFO|DEBUG|WARN(ING)?)\b| [IDW] \| /;
/** Lines that announce the end without giving a reason. */
const HOLLOW = /Caught signal|^exit status \d|[Ee]xiting\.?"?$|[Ss]hutting down|Aborted/;
/** What collectors save in place of a log that they could not get. */
const NOT_A_LOG = /^(Error from server|unable to retrieve container logs|Request log error|failed to try resolving)/;

const LAST_LINES = 15;
const LEAD_UP = 3;
const LONGEST_LINE = 4000;

/** The line that best explains why a container ended, or does not get ready. */
export interface LastWords {
  readonly line: LogLine;
  readonly fault: Fault | undefined;
  /** The program itself called it fatal, or it is of a kind that always is. */
  readonly isFatal: boolean;
  /** The lines before it, nearest first. A chain of exceptions ends on the one that says least. */
  readonly leadUp: readonly LogLine[];
}

/** A container's logs, that of the run which ended first. `logs deploy/name` stands for any of its pods. */
export function logsOfContainer(cluster: Cluster, pod: KubeObject, container: Container | undefined): Log[] {
  const logs = [pod, ...ancestorsOf(cluster, pod).filter(isWorkload)].flatMap((writer) => cluster.logsOf(writer));
  const name = container?.name;
  // While a container waits to be restarted, its current log is that of the run which ended.
  const isRunning = container?.status.at('state.running').exists === true;
  return logs
    .filter(
      ({ origin, tail }) =>
        origin.type !== 'terminal' && !origin.rotated && tail.some(({ text }) => !NOT_A_LOG.test(text)),
    )
    .filter(({ origin }) => !name || (origin.container ?? name) === name)
    .sort(
      (a, b) => Number(Boolean(a.origin.previous) !== isRunning) - Number(Boolean(b.origin.previous) !== isRunning),
    );
}

export const faultIn = (text: string): Fault | undefined =>
  FAULTS.find(({ pattern }) => pattern.test(text.slice(0, LONGEST_LINE)));

export function lastWordsIn(log: Log): LastWords | undefined {
  const lines = log.tail.filter(({ text }) => !STACK_FRAME.test(text) && !NOT_A_LOG.test(text));
  const said = (line: LogLine, isFatal: boolean) => {
    const before = lines.slice(0, Math.max(0, lines.indexOf(line))).slice(-LEAD_UP);
    return {
      line,
      fault: faultIn(line.text),
      isFatal,
      leadUp: before.filter(({ text }) => !CALM.test(text)).reverse(),
    };
  };

  // A program that rejects its arguments goes on to print pages of usage.
  const opening = log.lineCount <= log.tail.length * 2 ? lines.slice(0, 5) : [];
  const rejection = opening.find(({ text }) => !CALM.test(text) && faultIn(text)?.id === 'bad-argument');
  if (rejection) return said(rejection, true);

  const [panic] = matchesIn([log], goPanic);
  if (panic) return said(panic.last, true);

  const ending = lines.slice(-LAST_LINES).filter(({ text }) => !HOLLOW.test(text) || faultIn(text));
  const fatal = ending.findLast(({ text }) => FATAL.test(text));
  const loud = ending.filter(({ text }) => !CALM.test(text));
  const known = loud.slice(-5).findLast(({ text }) => faultIn(text));
  if (fatal) return said(fatal, true);
  if (known) return said(known, known === loud.at(-1));
  const error = loud.findLast(({ text }) => ERROR.test(text)) ?? ending.slice(-1).find(({ text }) => faultIn(text));
  return error && said(error, false);
}
