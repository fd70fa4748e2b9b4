import type { KubeObject } from '../contract/index.ts';
import { Kinds } from '../kube/kinds.ts';
import { troublesOf } from './pod-troubles.ts';
import { view } from './view.ts';

const COMPONENT = /^(?:openshift-)?(etcd|kube-apiserver|kube-controller-manager|kube-scheduler)-(?!guard|operator)/;

/** The component of the control plane that a pod is, if it is one. */
export const componentOf = ({ namespace = '', name }: KubeObject): string | undefined =>
  /^(kube-system$|openshift-)/.test(namespace) ? COMPONENT.exec(name)?.[1] : undefined;

/** A component's pods, if not one of them works. */
const allDown = (component: string) =>
  view((cluster) => {
    const pods = cluster.list(Kinds.Pod).filter((pod) => componentOf(pod) === component);
    return pods.every((pod) => troublesOf(pod).length > 0) ? pods : [];
  });

export const downSchedulers = allDown('kube-scheduler');
export const downControllerManagers = allDown('kube-controller-manager');
