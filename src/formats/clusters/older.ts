import { Records, scopeKey, type LogRecord } from '../../cluster/index.ts';
import { objectKey } from '../../contract/index.ts';
import { HOUR } from '../../kube/durations.ts';
import { INNER_COPY } from '../collectors/hypershift.ts';
import { insights } from '../collectors/insights.ts';
import type { Site } from '../intake.ts';

/** Collectors that ran within this of each other made one capture. */
const ONE_CAPTURE = HOUR;

const endOf = ({ records }: Site) => records.stamps.reduce((a, b) => Math.max(a, b), -Infinity);
const hasObjects = ({ records }: Site) => records.observations.length > 0;
const isWithin = (site: Site, outer: Site) => site.input === outer.input && site.root.startsWith(outer.root);

/** The archive below a dump's root in which a site lies. `insights-data` counts as one, packed or not. */
const archiveOf = (site: Site, dump: Site) =>
  isWithin(site, dump) ? /^(?:insights-data\/|.*?!\/)/.exec(site.root.slice(dump.root.length))?.[0] : undefined;

/** Leaves out the archives inside a dump that show an earlier state, or that copy it. */
export function withoutOlderArchives(sites: readonly Site[]): Site[] {
  const dumps = sites.filter((site) => site.collectors.size > 0 && hasObjects(site));
  const older: Site[] = [];
  for (const site of sites.filter(({ root }) => /!\/|insights-data\//.test(root))) {
    for (const dump of dumps) {
      const archive = archiveOf(site, dump);
      if (archive && isOlder(site, archive, dump)) older.push({ ...site, root: dump.root + archive });
    }
  }
  return sites.filter((site) => !older.some((archive) => isWithin(site, archive)));
}

function isOlder(site: Site, archive: string, dump: Site): boolean {
  if (INNER_COPY.test(archive.slice(0, -'!/'.length))) return true;
  const isStamped = site.records.stamps.length > 0 && dump.records.stamps.length > 0;
  // The Insights operator writes every two hours, so its archives in a dump are from before it.
  if (site.collectors.has(insights.name)) return !isStamped || endOf(site) <= endOf(dump);
  return isStamped ? endOf(site) < endOf(dump) - ONE_CAPTURE : hasOlderVersions(site, dump);
}

function hasOlderVersions(site: Site, dump: Site): boolean {
  const versions = ({ records }: Site) =>
    records.observations.map(
      ({ object, document }) => [objectKey(object), Number(document?.peek('metadata', 'resourceVersion'))] as const,
    );
  if (!hasObjects(site)) return false;
  const current = new Map(versions(dump));
  return versions(site).some(([key, version]) => version < (current.get(key) ?? 0));
}

/** A must-gather's outer stamp is of the workstation's clock. Those further in are of the cluster's. */
export function preferInnerStamps(sites: readonly Site[]): void {
  const stamped = sites.filter(({ records }) => records.stamps.length > 0);
  for (const outer of stamped.filter((site) => !hasObjects(site)))
    if (stamped.some((site) => hasObjects(site) && isWithin(site, outer))) outer.records.stamps.length = 0;
}

/** The sites of one cluster that are from an earlier capture than its latest. A site without a stamp goes with its parent. */
export function earlierCaptures(sites: readonly Site[]): Site[] {
  const stamped = sites
    .filter(({ records }) => records.stamps.length > 0)
    .sort((a, b) => b.root.length - a.root.length);
  const latest = stamped.filter(hasObjects).reduce((time, site) => Math.max(time, endOf(site)), -Infinity);
  return sites.filter((site) => {
    const parent = stamped.find((other) => isWithin(site, other));
    return parent !== undefined && endOf(parent) < latest - ONE_CAPTURE;
  });
}

/**
 * Records to put after all of a cluster's others. They cut earlier captures down to what the latest says nothing about,
 * so that a pod that has gone since does not live on.
 */
export function supersede(earlier: readonly Site[], current: readonly Site[]): Records {
  const last = new Records();
  last.deferred.push(() => {
    const all = <Item>(pick: (records: Records) => Item[]) => current.flatMap(({ records }) => pick(records));
    const seen = new Set(all(({ observations }) => observations).map(({ object }) => objectKey(object)));
    const listed = new Set(all(({ listings }) => listings).map(({ kind, namespace }) => scopeKey(kind, namespace)));
    const logs = new Set(all((records) => records.logs).map(logKey));
    for (const { records } of earlier) {
      keep(records.observations, ({ object }) => {
        const isListed = listed.has(scopeKey(object)) || listed.has(scopeKey(object, object.namespace));
        return !isListed && !seen.has(objectKey(object));
      });
      keep(records.logs, (log) => !logs.has(logKey(log)));
      // What did not exist then may well exist now.
      for (const proofs of [records.listings, records.absences, records.discovery, records.unserved]) proofs.length = 0;
    }
  });
  return last;
}

const logKey = ({ origin: { type, namespace, pod, container, node, unit } }: LogRecord) =>
  [type, namespace, pod, container, node, unit].join('/');

function keep<Item>(items: Item[], isWanted: (item: Item) => boolean): void {
  for (const item of items.splice(0)) if (isWanted(item)) items.push(item);
}
