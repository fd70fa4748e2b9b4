import { isDefined } from '../contract/index.ts';
import type { Shown } from '../documents/index.ts';

/** When one of these has changed, what stood beside it, such as a message, told of the former state. */
const STATE_KEYS = ['status', 'reason', 'phase', 'state', 'health', 'lastObservedState'];

/** The same, for fields that the API leaves out when they are zero or false. */
const COUNT_KEYS = ['availableReplicas', 'readyReplicas', 'numberAvailable', 'degradedMachineCount', 'unschedulable'];

/** The keys by which Kubernetes itself merges list items. */
const ITEM_KEYS = ['name', 'type', 'ip', 'port', 'containerPort'];

function scalarAt(map: Shown, key: string): unknown {
  const child = map.child(key);
  return child?.shape === 'scalar' ? child.value : undefined;
}

/** How the two compare at a key: 1 if they agree, -1 if they differ, 0 if either is silent. */
function agreement(a: Shown, b: Shown, key: string): number {
  const [left, right] = [scalarAt(a, key), scalarAt(b, key)];
  return left === undefined || right === undefined ? 0 : left === right ? 1 : -1;
}

function hasChanged(newer: Shown, older: Shown): boolean {
  const differsIn = (key: string) => {
    const [left, right] = [newer.child(key), older.child(key)];
    return left && right && Number(left.value ?? 0) !== Number(right.value ?? 0);
  };
  return STATE_KEYS.some((key) => agreement(newer, older, key) < 0) || COUNT_KEYS.some(differsIn);
}

/** Of the observations of one place, newest first, those that can fill in what the newer leave open. */
export function stillRelevant(layers: readonly Shown[]): Shown[] {
  const relevant: Shown[] = [];
  for (const layer of layers) {
    const isStale = (newer: Shown) => layer.shape === 'map' && hasChanged(newer, layer);
    if (relevant.some((newer) => layer.shape !== newer.shape || isStale(newer))) break;
    relevant.push(layer);
    if (layer.shape === 'scalar' ? layer.value !== undefined : layer.shape === 'nothing' || layer.complete) break;
  }
  return relevant;
}

export const itemsOf = (list: Shown): Shown[] =>
  list
    .keys()
    .map((index) => list.child(index))
    .filter(isDefined);

function keyOf(item: Shown): unknown {
  if (item.shape === 'scalar') return item.value;
  return ITEM_KEYS.map((key) => scalarAt(item, key)).find((value) => value !== undefined);
}

/** The layers of each item of a list, from the list's layers. */
export function mergeItems([newest, ...older]: readonly Shown[]): Shown[][] {
  if (!newest) return [];
  const merged = itemsOf(newest).map((item) => [item]);
  let isClosed = newest.closed;
  for (const list of older) {
    const unpaired = pairUp(merged, itemsOf(list));
    // Once one condition has turned, the others that were shown beside it are in doubt.
    isClosed ||= merged.some(
      ([item, ...former]) => item && former.some((other) => agreement(item, other, 'status') < 0),
    );
    for (const item of isClosed ? [] : unpaired) if (keyOf(item) !== undefined) merged.push([item]);
    isClosed ||= list.closed;
  }
  return merged;
}

/** Adds each older item to the newer one that it is, and gives back those that are none of them. */
function pairUp(merged: readonly Shown[][], older: readonly Shown[]): Shown[] {
  const keyed = new Map(merged.map((layers) => [layers.map(keyOf).find((key) => key !== undefined), layers]));
  const free = new Set(merged);
  const rest = older.filter((item) => {
    const same = keyOf(item) === undefined ? undefined : keyed.get(keyOf(item));
    const isPaired = same !== undefined && free.delete(same);
    if (isPaired) same.push(item);
    return !isPaired;
  });
  if (rest.length * free.size > MOST_PAIRS) return rest;

  // A table's nameless containers are those that `describe` names, and go with the ones most like them.
  const pairs = [...free].flatMap((layers) =>
    rest
      .filter((item) => keyOf(item) === undefined || layers.every((layer) => keyOf(layer) === undefined))
      .map((item) => ({ layers, item, likeness: likeness(layers[0], item) })),
  );
  const left = new Set(rest);
  for (const { layers, item } of pairs.sort((a, b) => b.likeness - a.likeness)) {
    if (free.has(layers) && left.delete(item) && free.delete(layers)) layers.push(item);
  }
  return [...left];
}

const MOST_PAIRS = 10_000;

function likeness(newer: Shown | undefined, older: Shown): number {
  if (!newer) return 0;
  const waiting = (item: Shown) => item.child('state')?.child('waiting');
  const [left, right] = [waiting(newer), waiting(older)];
  const isRunning = (item: Shown) => item.child('state')?.child('running')?.shape === 'map';
  return (
    2 * agreement(newer, older, 'ready') +
    (left && right ? agreement(left, right, 'reason') : 0) +
    Number(isRunning(newer) === isRunning(older))
  );
}
