// An incident as the templates take it: worded, counted and flat.
import {
  groupBy,
  isSame,
  listed,
  nameOf,
  qualifiedName,
  type Evidence,
  type Incident,
  type ObjectRef,
  type Report,
  type Statement,
  type Step,
} from '../contract/index.ts';
import { safeUrl } from './escape.ts';
import * as say from './wording.ts';

export function summaryOf(incident: Incident, index: number, report: Report) {
  const { id, cause, title, severity, confidence, roots } = incident;
  return {
    number: index + 1,
    id,
    cause,
    title,
    severity,
    confidence,
    meaning: say.CONFIDENCE_MEANINGS[confidence],
    since: say.sinceOf(incident, report),
    cluster: report.clusters.length > 1 ? incident.cluster : undefined,
    rootLabel: say.rootLabel(incident),
    root: listed(roots.map(nameOf), 1),
    url: safeUrl(incident.url),
  };
}

/** `mostNames`: how many affected objects of one kind are named. */
export function detailOf(incident: Incident, index: number, report: Report, mostNames: number) {
  const { chain, links, roots, fix, avoid, collect, candidates, ruledOut } = incident;
  const others = [...roots.slice(1), ...say.alsoAffected(incident)];
  const isGuess = (from: ObjectRef, to: ObjectRef) =>
    links.some((link) => link.confidence === 'likely' && isSame(link.from, from) && isSame(link.to, to));
  return {
    ...summaryOf(incident, index, report),
    chain: chain.map((step, depth) => {
      const effect = chain[depth - 1]?.object;
      return {
        ...statementOf(step, report),
        number: depth + 1,
        previous: depth,
        isRoot: depth === chain.length - 1,
        isLikely: effect !== undefined && isGuess(effect, step.object),
      };
    }),
    fix: fix.map(stepOf),
    avoid: avoid.map(stepOf),
    collect: collect.map(stepOf),
    collectBlock: collect
      .map(stepOf)
      .flatMap(({ comment, command }) => [comment, command])
      .filter(Boolean)
      .join('\n'),
    evidenceBlock: chain
      .flatMap(({ evidence }) => evidence.map((one) => `${evidenceOf(one, report).place}\n    ${one.quote}`))
      .join('\n'),
    candidates: candidates.map((one) => statementOf(one, report)),
    ruledOut: ruledOut.map((one) => statementOf(one, report)),
    others: say.census(others),
    otherGroups: groupsOf(others, mostNames),
  };
}

const stepOf = (step: Step, index: number) => ({
  ...step,
  number: index + 1,
  comment: say.inertComment(step.text),
  // So that what must not be run does nothing if it is pasted.
  disarmed: step.command && say.asComment(step.command),
});

export function statementOf({ object, statement, evidence }: Statement, report: Report) {
  const telling = say.mostTelling(evidence);
  return {
    kind: object.kind,
    name: qualifiedName(object),
    isGuessedName: object.inferred,
    joint: say.jointBefore(statement),
    statement,
    evidence: evidence.map((one) => ({ ...evidenceOf(one, report), isTelling: one === telling })),
    telling: telling && evidenceOf(telling, report),
  };
}

function evidenceOf(evidence: Evidence, { coverage: { inputs } }: Report) {
  const { input, file, line, quote, context, time, count } = evidence;
  const source = inputs.length > 1 ? `${inputs[input]?.name ?? ''}: ` : '';
  return {
    place: `${source}${file}:${line}`,
    folder: source + file.slice(0, file.lastIndexOf('/') + 1),
    shortPlace: say.shortPlace(evidence),
    quote,
    occurrence: say.occurrence(count, time),
    lines: context?.lines.map((text, offset) => {
      const number = context.line + offset;
      return { number, text, isCited: number === line };
    }),
  };
}

export function groupsOf(objects: readonly ObjectRef[], most: number) {
  return [...groupBy(objects, ({ kind }) => kind)].map(([kind, members]) => ({
    label: say.countOfKind(members.length, kind),
    names: members.slice(0, most).map(qualifiedName),
    more: Math.max(0, members.length - most),
  }));
}
