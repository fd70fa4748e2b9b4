import { describe, expect, it } from 'vitest';
import { Clock } from '../../src/cluster/clock.ts';
import { LayeredField } from '../../src/cluster/field.ts';
import { Sketch } from '../../src/documents/index.ts';

const place = (line) => ({ cite: () => ({ input: 0, file: 'a', line, quote: '' }) });
const whole = (value) => new Sketch(place(1)).set([], value);
const partial = () => new Sketch(place(2));
const merge = (...newestFirst) => new LayeredField(newestFirst, new Clock(), place(0));

describe('a newer, partial observation', () => {
  it('overrides what it shows and leaves the rest to the older', () => {
    const field = merge(partial().set('spec.replicas', 3), whole({ spec: { replicas: 1, paused: true } }));
    expect(field.value).toEqual({ spec: { replicas: 3, paused: true } });
    expect([field.at('spec.replicas').cite().line, field.at('spec.paused').cite().line]).toEqual([2, 1]);
    expect(field.at('status').absent).toBe(true);
  });

  it('that only says there is a value takes the older one', () => {
    const field = merge(partial().mark('deleted'), whole({ deleted: '2025-01-01T00:00:00Z' }));
    expect(field.at('deleted').time()).toBe(Date.UTC(2025, 0, 1));
    expect(merge(partial().mark('deleted'), whole({ other: 1 })).at('deleted').exists).toBe(true);
  });

  it('keeps the message of a condition only while its status is the same', () => {
    const older = whole({
      conditions: [
        { type: 'Ready', status: 'False', message: 'no disk' },
        { type: 'DiskPressure', status: 'True' },
      ],
    });
    const withReady = (status) => {
      const newer = partial();
      newer.append('conditions').set('type', 'Ready').set('status', status);
      return merge(newer, older).at('conditions').value;
    };
    expect(withReady('False')).toEqual(older.value.conditions);
    expect(withReady('True')).toEqual([{ type: 'Ready', status: 'True' }]);
  });

  it('drops a status whose counts have moved, an omitted count being zero', () => {
    const older = whole({ message: 'down' });
    expect(merge(partial().set('readyReplicas', 0), older).at('message').string()).toBe('down');
    expect(merge(partial().set('readyReplicas', 2), older).at('message').unknown).toBe(true);
  });

  it('gives its nameless containers the names of those most like them', () => {
    const older = whole({
      containers: [
        { name: 'proxy', ready: true },
        { name: 'main', ready: false },
      ],
    });
    const newer = partial();
    newer.append('containers').set('ready', false).set('restartCount', 9);
    newer.append('containers').set('ready', true);
    expect(merge(newer, older).at('containers').value).toEqual([
      { name: 'main', ready: false, restartCount: 9 },
      { name: 'proxy', ready: true },
    ]);
  });

  it('whose list is closed takes no further items', () => {
    const newer = partial();
    newer.append('items').set('name', 'a');
    const older = whole({ items: [{ name: 'a', size: 1 }, { name: 'b' }] });
    expect(merge(newer.close('items'), older).at('items').value).toEqual([{ name: 'a', size: 1 }]);
  });
});
