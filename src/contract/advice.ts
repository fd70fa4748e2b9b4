import type { ObjectRef, Risk } from './report.ts';

/** Arguments stay a list until the report is built, where one function quotes them. */
export interface Command {
  /** A leading `kubectl` becomes the customer's own client. */
  readonly argv: readonly string[];
  /** Given to the command as a here-document. */
  readonly stdin?: string;
  /** A file to redirect the output to. */
  readonly saveAs?: string;
}

export interface Advice {
  readonly text: string;
  readonly command?: Command;
  readonly risk: Risk;
}

export const command = (...argv: string[]): Command => ({ argv });

/** An object among the arguments becomes `kind.group/name -n namespace`, so no name can be taken for an option. */
export function kubectl(...args: (string | ObjectRef)[]): Command {
  return { argv: ['kubectl', ...args.flatMap((arg) => (typeof arg === 'string' ? arg : target(arg)))] };
}

const SELF_EVIDENT_GROUPS = /^(|apps|batch|policy|autoscaling|[a-z.]+\.k8s\.io)$/;

function target({ group = '', kind, namespace, name }: ObjectRef): string[] {
  const resource = SELF_EVIDENT_GROUPS.test(group) ? kind : `${kind}.${group}`;
  return [`${resource.toLowerCase()}/${name}`, ...(namespace ? ['-n', namespace] : [])];
}

const withRisk =
  (risk: Risk) =>
  (text: string, command?: Command): Advice => ({ text, risk, ...(command && { command }) });

export const readOnly = withRisk('read-only');
export const reversible = withRisk('reversible');
export const disruptive = withRisk('disruptive');
export const irreversible = withRisk('irreversible');
