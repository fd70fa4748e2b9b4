// The dependencies that a problem's own messages point to.
import {
  ANY_NAME,
  focusOn,
  isKind,
  isSame,
  problem,
  ref,
  type Citable,
  type Cluster,
  type Dependency,
  type ObjectRef,
  type Problem,
} from '../contract/index.ts';
import { healthOf, overrideFor } from '../health/index.ts';
import { Kinds } from '../kube/kinds.ts';
import { isCustom } from '../relations/controllers/index.ts';
import { productWords } from '../relations/controllers/names.ts';
import { hostWordsIn, serverAt } from '../relations/hosts.ts';
import { dependenciesOf } from '../relations/index.ts';
import { isOwnServer, nodeAgentsOf, serversNamedBy } from '../relations/pods.ts';
import { ancestorsOf } from '../views/owners.ts';
import { containerLabel, troublesOf } from '../views/pod-troubles.ts';
import { remoteHostOf } from './calls.ts';
import { containerOf, exitReasonOf, isInitializing, logsOfProblem, wasOomKilled } from './container-logs.ts';
import { statesCause } from './errors/causes.ts';
import { fingerprintOf } from './errors/fingerprint.ts';
import { isConnectionError, isLaunchError } from './errors/classes.ts';
import { lastMessagesIn } from './logs.ts';
import { kindsNamedIn, mentionsIn, namesKind } from './mentions.ts';
import type { Message } from './message.ts';
import { messagesOf, ownCauseOf } from './sources.ts';

/** Those named beyond doubt, and those of which only a name, or a setting, speaks. */
type Named = [exact: Dependency[], loose: Dependency[]];

export const namedDependenciesOf = (cluster: Cluster, problem: Problem): Named =>
  isKind(problem.object, Kinds.Pod) ? namedByContainer(cluster, problem) : namedByResource(cluster, problem);

function namedByResource(cluster: Cluster, problem: Problem): Named {
  const { object } = problem;
  const structural = dependenciesOf(cluster, object);
  const isAbove = (target: ObjectRef) => ancestorsOf(cluster, object).some((owner) => isSame(owner, target));
  const [exact, loose]: Named = [[], []];
  for (const message of messagesOf(cluster, problem)) {
    // The spec says which one is meant, so naming its kind is enough.
    for (const edge of structural.filter(({ type }) => type === 'reference' || type === 'child')) {
      const { target } = edge;
      const isNamed = hostWordsIn(message.text).includes(target.name) && target.name !== object.name;
      const isGone = cluster.lookup(target).status === 'absent';
      const isKindNamed =
        namesKind(cluster, message.text, target) && (isGone || message.text !== ownCauseOf(cluster, problem)?.text);
      if (isNamed || isKindNamed || repeatsErrorOf(cluster, message, target))
        exact.push({ ...edge, type: 'named', confidence: isNamed || !isGone ? 'proven' : 'likely' });
    }
    for (const line of message.text.split('\n', MAX_LINES)) {
      for (const { target, words, isExact } of mentionsIn(cluster, line, object).filter(
        (one) => !isAbove(one.target),
      )) {
        const isOwnWord =
          message.source === 'condition' &&
          isExact &&
          structural.length > 0 &&
          overrideFor(cluster, object) !== undefined;
        (isExact ? exact : loose).push({
          target,
          type: 'named',
          evidence: focusOn(message, words),
          confidence: isOwnWord ? 'proven' : 'likely',
        });
      }
    }
    loose.push(...absentKindsIn(cluster, message, object));
  }
  return [exact, loose];
}

const MAX_LINES = 60;

/** Owners pass on the errors of what they own, often word for word. */
function repeatsErrorOf(cluster: Cluster, { text }: Message, other: ObjectRef): boolean {
  const own = isCustom(other) ? ownCauseOf(cluster, problem(other, 'failing')) : undefined;
  return own !== undefined && fingerprintOf(text).includes(fingerprintOf(own.text));
}

/** "Waiting for the API server": a kind of its own product, of which the listing shows that there is none. */
function absentKindsIn(cluster: Cluster, message: Message, speaker: ObjectRef): Dependency[] {
  return kindsNamedIn(cluster, message.text, speaker.group ?? '').flatMap((kind): Dependency | [] => {
    const namespace = kind.namespaced ? speaker.namespace : undefined;
    if (!cluster.listing(kind, namespace) || cluster.list(kind, namespace).length > 0 || statesCause(message.text))
      return [];
    const target = { ...ref(kind, ANY_NAME, namespace), inferred: true } as const;
    return { target, type: 'named', statement: `waits for ${kind.kind}, of which there is none`, evidence: message };
  });
}

/** The lines that one round of a waiting loop may print. */
const LAST_ROUND = 6;

function namedByContainer(cluster: Cluster, problem: Problem): Named {
  const pod = problem.object;
  const container = containerOf(cluster, problem);
  const reason = problem.state === 'cannot-start' ? undefined : exitReasonOf(cluster, problem);
  if (wasOomKilled(cluster, problem) || isLaunchError(reason?.message.class)) return [[], []];
  const [log] = isInitializing(cluster, problem) ? logsOfProblem(cluster, problem) : [];
  const waiting = log ? lastMessagesIn(log).slice(-LAST_ROUND) : [];
  const isCutOff = isConnectionError(reason?.message.class);
  const said = [
    ...(reason ? [reason.message] : []),
    ...(isCutOff ? (reason?.leadUp ?? []) : []),
    ...messagesOf(cluster, problem),
    ...waiting,
  ];

  const needs = (target: ObjectRef, evidence: Citable | undefined): Dependency => ({
    target,
    type: 'reference',
    statement: `${containerLabel(container)} needs ${target.kind} ${target.name}`,
    evidence,
  });
  const isOther = ({ target }: Dependency) =>
    !isOwnServer(cluster, pod, target) && !healthOf(cluster, target).stillServes;
  const named = said
    .map((message) => {
      // Only in an error of a connection, or in a wait, is a bare word taken for a server.
      const words = log !== undefined || isCutOff || isConnectionError(message.class) ? hostWordsIn(message.text) : [];
      const servers = words.flatMap((word) => serverAt(cluster, word, pod.namespace) ?? []);
      const mentioned = mentionsIn(cluster, message.text, pod).filter(
        ({ isExact, target }) => isExact || (log && isKind(target, Kinds.Job)),
      );
      const targets = [
        ...servers,
        ...mentioned.map(({ target }) => target).filter((target) => !isKind(target, Kinds.Node)),
      ];
      return targets.map((target) => needs(target, message));
    })
    .find(({ length }) => length > 0);
  // Once the error itself names whom it could not reach, the settings can add nothing.
  if (named) return [named.filter(isOther), []];
  const isAfterServer =
    isInitializing(cluster, problem) || (isCutOff && reason !== undefined && !remoteHostOf(reason.message));
  const settings = container && isAfterServer ? serversNamedBy(cluster, pod, container) : [];
  return [
    [],
    [
      ...settings.map(({ target, evidence }) => needs(target, evidence)).filter(isOther),
      ...agentsNamedIn(cluster, problem),
    ],
  ];
}

/** The kubelet's error names a product, such as a runtime or a driver, whose agent runs on the same node. */
function agentsNamedIn(cluster: Cluster, problem: Problem): Dependency[] {
  const pod = problem.state === 'cannot-start' ? cluster.get(problem.object) : undefined;
  // An agent that cannot start is held up by the same thing.
  const agents = (pod ? nodeAgentsOf(cluster, pod) : []).filter(
    (agent) => troublesOf(agent)[0]?.problem.state !== 'cannot-start',
  );
  return messagesOf(cluster, problem).flatMap((message) => {
    const words = productWords(message.text.split(': ').slice(1).join(' '));
    return agents
      .filter((agent) => words.includes(productWords(agent.name.replace(/^kube-/, ''))[0] ?? ''))
      .map((target): Dependency => ({
        target,
        type: 'node',
        statement: `needs ${target.name} on its node`,
        evidence: message,
      }));
  });
}
