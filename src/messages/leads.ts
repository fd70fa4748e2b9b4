// Where the trail ends: the errors nearby, ranked by nearness, recency and rarity.
import { groupBy, isKind, uniqueBy, type Cluster, type Log, type ObjectRef, type Problem } from '../contract/index.ts';
import { parseDrainErrors } from '../kube/drain-messages.ts';
import { HOUR } from '../kube/durations.ts';
import { Kinds } from '../kube/kinds.ts';
import { dependenciesOf } from '../relations/index.ts';
import { logsUnder, RETRY_WINDOW, writerOf } from '../views/logs.ts';
import { view } from '../views/view.ts';
import { exitReasonOf, hasEnded } from './container-logs.ts';
import { hasErrorWords, isSummary, statesCause } from './errors/causes.ts';
import { fingerprintOf } from './errors/fingerprint.ts';
import { isConnectionError, isVague } from './errors/classes.ts';
import { isErrorLine, isNonFatal, lastMessagesIn } from './logs.ts';
import { linesMentioning, mentionsIn } from './mentions.ts';
import type { LoggedMessage, Message } from './message.ts';
import { messagesOf, speaksForItself } from './sources.ts';

/** The nearest first. */
const NEARNESS = ['own', 'controller', 'part', 'caller', 'mention', 'pasted'] as const;

export interface Candidate {
  readonly message: Message;
  readonly nearness: (typeof NEARNESS)[number];
}

const MAX_PARTS = 20;
const LAST_ENTRIES = 20;

const isTelling = (message: LoggedMessage) => isErrorLine(message) && !isNonFatal(message) && !isSummary(message.text);

/** Those of a Ready or a Completed pod too, the latest first. */
function lastErrorsIn(log: Log): LoggedMessage[] {
  const { previous, rotated, type } = log.origin;
  if (previous || rotated || type === 'audit') return [];
  const end = log.end.time() ?? 0;
  return lastMessagesIn(log)
    .slice(-LAST_ENTRIES)
    .filter((one) => isTelling(one) && end - (one.logged.line.time() ?? end) <= RETRY_WINDOW)
    .reverse();
}

function fromParts(cluster: Cluster, object: ObjectRef): Message[] {
  const parts = dependenciesOf(cluster, object).filter(({ type }) => type === 'child' || type === 'operand');
  const writers = [object, ...parts.slice(0, MAX_PARTS).map(({ target }) => target)];
  return [...new Set(writers.flatMap((writer) => logsUnder(cluster, writer)))].flatMap(lastErrorsIn);
}

/** Output that somebody chose to send, and that belongs to no pod. */
const pastedErrors = view((cluster) => {
  const outputs = cluster.commands.flatMap(({ argv, output }) =>
    output && argv[0] !== 'kubectl' && argv[0] !== 'oc' ? output : [],
  );
  const loose = cluster.logs.filter(({ origin }) => origin.type === 'unknown');
  return [...outputs.reverse(), ...loose].filter((log) => !writerOf(log)).flatMap(lastErrorsIn);
});

/** In how many logs each error stands. One that many programs write is background. */
const spread = view((cluster) => {
  const errors = cluster.logs.flatMap((log) => log.matches.flatMap(({ captures }) => captures.error ?? []));
  return groupBy(errors, (error) => error);
});

/** A server that does not work may log nothing, and still tell its callers why. */
const answersTo = (cluster: Cluster, effect: Problem): Message[] =>
  isKind(effect.object, Kinds.Pod) && speaksForItself(cluster, effect)
    ? messagesOf(cluster, effect).filter(
        (one) => one.logged && (one.class === 'unavailable' || (one.class && !isConnectionError(one.class))),
      )
    : [];

/** A program that stops over another object knows that something is wrong with it. Others may know what. */
function namedInErrorOf(cluster: Cluster, problem: Problem): ObjectRef[] {
  const error = hasEnded(problem) ? exitReasonOf(cluster, problem)?.message : undefined;
  const mentions = error && !error.class ? mentionsIn(cluster, error.text, problem.object) : [];
  return mentions.filter(({ isExact }) => isExact).map(({ target }) => target);
}

const MANY_LOGS = 3;

/** The errors that could explain a problem, the most telling first. */
export function leadsFor(cluster: Cluster, problem: Problem, effects: readonly Problem[] = []): Candidate[] {
  const { object } = problem;
  const as = (nearness: Candidate['nearness']) => (message: Message) => ({ message, nearness });
  const own = speaksForItself(cluster, problem) ? messagesOf(cluster, problem) : [];
  const said = own.filter(
    ({ text }) => statesCause(text) && (problem.state !== 'deletion-stuck' || hasErrorWords(text)),
  );
  const isRecentLine = (one: LoggedMessage) => (one.logged.line.age() ?? 0) <= HOUR;
  const found: Candidate[] = [
    ...said.filter(({ source }) => source !== 'controller-log').map(as('own')),
    ...said.filter(({ source }) => source === 'controller-log').map(as('controller')),
    ...(isKind(object, Kinds.Pod) ? [] : fromParts(cluster, object).map(as('part'))),
    ...effects.flatMap((effect) => answersTo(cluster, effect)).map(as('caller')),
    ...[object, ...namedInErrorOf(cluster, problem)]
      .flatMap((named) => linesMentioning(cluster, named))
      .filter((one) => !own.some(({ text }) => text === one.text))
      .filter((one) => isRecentLine(one) && (isTelling(one) || (hasErrorWords(one.text) && !isNonFatal(one))))
      .map(as('mention')),
    ...pastedErrors(cluster).map(as('pasted')),
  ];
  const isCommon = ({ text, logged }: Message) =>
    logged !== undefined && (spread(cluster).get(fingerprintOf(text))?.length ?? 0) > MANY_LOGS;
  const weight = ({ message, nearness }: Candidate) =>
    4 * NEARNESS.indexOf(nearness) +
    (isCommon(message) ? 6 : 0) +
    (message.class && !isVague(message.class) ? 0 : hasErrorWords(message.text) ? 1 : 2);
  // A drain's own error says that the pod stays, which is known by now.
  const isNews = ({ message }: Candidate) =>
    problem.state !== 'cannot-evict' || parseDrainErrors(message.text).length === 0;
  return uniqueBy(found.filter(isNews), ({ message }) => message.text)
    .map((candidate) => ({ candidate, weight: weight(candidate) }))
    .sort((a, b) => a.weight - b.weight)
    .map(({ candidate }) => candidate);
}
