import { all, not, type Truth } from './truth.ts';

export interface Requirement {
  readonly key: string;
  readonly operator: string;
  readonly values: readonly string[];
}

/** All requirements must hold, so an empty selector matches everything. */
export type Selector = readonly Requirement[];

/** A label's value, `null` if the object does not have it, `undefined` if that is not known. */
export type LabelReader = (key: string) => string | null | undefined;

export function matchesSelector(selector: Selector, label: LabelReader): Truth {
  return all(selector.map((requirement) => meets(requirement, label(requirement.key))));
}

function meets({ operator, values }: Requirement, value: string | null | undefined): Truth {
  if (value === undefined) return undefined;
  const isAmong = value !== null && values.includes(value);
  switch (operator) {
    case 'In':
      return isAmong;
    case 'NotIn':
      return not(isAmong);
    case 'Exists':
      return value !== null;
    case 'DoesNotExist':
      return value === null;
    case 'Gt':
      return value !== null && Number(value) > Number(values[0]);
    case 'Lt':
      return value !== null && Number(value) < Number(values[0]);
    default:
      return undefined;
  }
}

/** Reads the `-l` syntax: `app=web,tier notin (db,cache),!canary`. Gives `undefined` for anything else. */
export function parseSelector(text: string): Selector | undefined {
  const terms = text.match(/(?:\([^()]*\)|[^,])+/g) ?? [];
  const requirements = terms.map((term) => parseRequirement(term.trim()));
  return requirements.every((requirement) => requirement !== undefined) ? requirements : undefined;
}

function parseRequirement(term: string): Requirement | undefined {
  const parts = /^(!?)([\w./-]+)(?:\s*(==?|!=)\s*([\w.-]*)|\s+(in|notin)\s*\(([^()]*)\))?$/.exec(term);
  if (!parts) return undefined;
  const [, negated, key = '', comparison, value = '', membership, set = ''] = parts;
  if (negated) return comparison || membership ? undefined : { key, operator: 'DoesNotExist', values: [] };
  if (comparison) return { key, operator: comparison === '!=' ? 'NotIn' : 'In', values: [value] };
  if (!membership) return { key, operator: 'Exists', values: [] };
  return { key, operator: membership === 'in' ? 'In' : 'NotIn', values: set.split(',').map((item) => item.trim()) };
}

export function formatSelector(selector: Selector): string {
  return selector.map(formatRequirement).join(',');
}

function formatRequirement({ key, operator, values }: Requirement): string {
  if (operator === 'Exists') return key;
  if (operator === 'DoesNotExist') return `!${key}`;
  if (operator === 'In' && values.length === 1) return `${key}=${values.join()}`;
  return `${key} ${operator.toLowerCase()} (${values.join()})`;
}
