import { focusOn, problem, type Citable, type Cluster, type ObjectRef } from '../contract/index.ts';
import { HOUR } from '../kube/durations.ts';
import { complaintsOf } from './complaints.ts';
import { conditionsOf } from './conditions.ts';
import type { Hold } from './finalizers.ts';
import { logsUnder } from './logs.ts';

/** A message about an object that is being deleted. */
export interface Report extends Citable {
  readonly text: string;
}

const ABOUT_DELETION = /delet|finaliz|clean.?up|terminat|destroy|deprovision|uninstall|remov|teardown|detach/i;
const TROUBLE = /error|fail|cannot|can't|could not|unable|denied|blocked|refus|not be |not empty|in use|protect/i;
/** The ordinary race of two writers, which the next attempt wins. */
const ROUTINE = /the object has been modified/;

const words = (text: string) => text.split(/[^\w.-]+/);

/** What an object, its events and the end of its controller's log say is going wrong with it. */
export function reportsOn(cluster: Cluster, target: ObjectRef, { controller }: Hold): Report[] {
  const object = cluster.get(target);
  const conditions = (object ? conditionsOf(object) : [])
    .filter(({ type, reason, message }) => ABOUT_DELETION.test(type + reason) && TROUBLE.test(type + reason + message))
    .filter(({ type, holds }) => holds !== false || !TROUBLE.test(type))
    .map((condition) => ({
      text: `${condition.type} ${condition.reason} ${condition.message}`,
      cite: (focus?: string) => condition.cite(focus),
    }));
  const lines = (controller.workload ? logsUnder(cluster, controller.workload) : [])
    .filter(({ origin }) => !origin.previous && !origin.rotated)
    .flatMap(({ tail }) => tail.filter(({ text }) => text.includes(target.name) && TROUBLE.test(text)).reverse())
    .filter((line) => words(line.text).includes(target.name) && (line.age() ?? 0) <= HOUR);
  const complaints = complaintsOf(cluster, problem(target, 'deletion-stuck'));
  return [...conditions, ...complaints, ...lines].filter(({ text }) => !ROUTINE.test(text));
}

/** The message that tells why a controller does not remove its finalizer. One that merely says "not ready" does not. */
export function cleanUpFailureOf(cluster: Cluster, target: ObjectRef, hold: Hold): Citable | undefined {
  const reports = reportsOn(cluster, target, hold);
  const report =
    reports.find(({ text }) => ABOUT_DELETION.test(text) && TROUBLE.test(text)) ??
    reports.find(({ text }) => text.includes('Reconciler error'));
  const telling = report && /\berr(?:or)?"?[:=] ?"([^"]{1,60})/.exec(report.text)?.[1];
  return report && telling ? focusOn(report, telling) : report;
}
