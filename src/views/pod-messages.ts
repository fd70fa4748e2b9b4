import { ref, type Citable, type Cluster, type KubeEvent, type KubeObject, type ObjectRef } from '../contract/index.ts';
import { Kinds } from '../kube/kinds.ts';
import { conditionOf } from './conditions.ts';
import type { PodTrouble } from './pod-troubles.ts';

/** Something that the kubelet or the scheduler said of a pod. */
export interface Said {
  readonly text: string;
  readonly source: Citable;
}

/** A pod's events of these reasons, newest first, without those of an earlier pod of the same name. */
export function podEvents(cluster: Cluster, pod: KubeObject, reasons: RegExp, container?: string): KubeEvent[] {
  const uid = pod.at('metadata.uid').string();
  const isOwn = ({ object }: KubeEvent) => !uid || (object.at('involvedObject.uid').string() ?? uid) === uid;
  return cluster
    .eventsAbout(pod)
    .filter((event) => reasons.test(event.reason) && isOwn(event))
    .filter((event) => !container || (event.container ?? container) === container)
    .reverse();
}

/** A table often prints how an evicted pod's container ended, and not why. */
export function isEvicted(cluster: Cluster, pod: KubeObject): boolean {
  const reason = pod.at('status.reason');
  return reason.unknown ? podEvents(cluster, pod, /^Evicted$/).length > 0 : reason.string() === 'Evicted';
}

const saidIn = (event: KubeEvent): Said => ({ text: event.message, source: event });

/** Why a container waits or a pod has not started: its status first, then its events. */
export function kubeletMessages(cluster: Cluster, pod: KubeObject, { container }: PodTrouble): Said[] {
  const waiting = container?.status.at('state.waiting');
  const own = [waiting?.key('message'), waiting?.key('reason')].flatMap((source) =>
    source?.exists ? [{ text: source.string() ?? '', source }] : [],
  );
  const reasons = container ? /^(Failed|InspectFailed|ErrImageNeverPull|FailedPostStartHook)$/ : /^Failed(Mount)?$/;
  return [...own, ...podEvents(cluster, pod, reasons, container?.name).map(saidIn)];
}

/** The scheduler's latest word on a pod. */
export function schedulerMessage(cluster: Cluster, pod: KubeObject): Said | undefined {
  const condition = conditionOf(pod, 'PodScheduled');
  if (condition?.message) return { text: condition.message, source: condition };
  return podEvents(cluster, pod, /^FailedScheduling$/).map(saidIn)[0];
}

const NOT_FOUND = /\b(secret|configmap|serviceaccount)s? "([\w.:-]{1,253})" not found/i;
const KINDS = { secret: Kinds.Secret, configmap: Kinds.ConfigMap, serviceaccount: Kinds.ServiceAccount };

/** The Secret, ConfigMap or service account that the kubelet says is not there. */
export function absenteeIn({ text }: Said, namespace: string | undefined): ObjectRef | undefined {
  const [, kind, name] = NOT_FOUND.exec(text) ?? [];
  return kind && name ? ref(KINDS[kind.toLowerCase() as keyof typeof KINDS], name, namespace) : undefined;
}
