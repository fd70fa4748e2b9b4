import { counted, nameOf, type Incident } from '../contract/index.ts';
import type { Diff } from './compare.ts';

export interface Section {
  readonly heading: string;
  readonly entries: readonly { readonly title: string; readonly details: readonly string[] }[];
}

const rootOf = ({ roots, cause }: Incident) => `${roots.slice(0, 1).map(nameOf).join()} (${cause})`;

const entry = (incident: Incident, ...details: string[]) => ({
  title: `${incident.title} [${incident.severity}, ${incident.confidence}]`,
  details: details.length > 0 ? details : [`Root: ${rootOf(incident)}`],
});

/** The words of a diff, for text and Markdown alike. What needs attention comes first. */
export function wordDiff(diff: Diff): { headline: string; sections: Section[] } {
  const incidents: Section[] = [
    { heading: 'New', entries: diff.new.map((incident) => entry(incident)) },
    {
      heading: 'Moved',
      entries: diff.moved.map(({ before, after }) =>
        entry(after, `Root was: ${rootOf(before)}`, `Root is: ${rootOf(after)}`),
      ),
    },
    { heading: 'Unchanged', entries: diff.unchanged.map((incident) => entry(incident)) },
    { heading: 'Not checked', entries: diff.notChecked.map(({ incident, reason }) => entry(incident, reason)) },
    { heading: 'Resolved', entries: diff.resolved.map((incident) => entry(incident)) },
  ].filter(({ entries }) => entries.length > 0);
  const changes = diff.changes.map(({ cluster, object, before, after }) => ({
    title: `${object ? nameOf(object) : `Version of ${cluster}`}: ${before} → ${after}`,
    details: [],
  }));
  const others: Section[] = [
    { heading: 'Changed', entries: changes },
    { heading: 'Warning', entries: diff.warnings.map((title) => ({ title, details: [] })) },
  ];
  const counts = incidents.map(
    ({ heading, entries }) => `${counted(entries.length, 'incident')} ${heading.toLowerCase()}`,
  );
  return {
    headline: counts.join(', ') || 'No incident before or after',
    sections: [...incidents, ...others.filter(({ entries }) => entries.length > 0)],
  };
}
