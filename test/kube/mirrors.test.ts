import { describe, expect, it } from 'vitest';
import { parseImage, routePull } from '../../src/kube/mirrors.ts';

const rule = (source, mirror, by = 'digest', neverContactSource = false) => ({
  source,
  mirrors: [mirror],
  by,
  neverContactSource,
});
const route = (image, ...rules) => routePull(parseImage(image), rules);

describe('parseImage', () => {
  it.each([
    ['nginx', 'docker.io/library/nginx', ':latest'],
    ['team/app:1', 'docker.io/team/app', ':1'],
    ['host:5000/app', 'host:5000/app', ':latest'],
    ['quay.io/a/b:1@sha256:ff', 'quay.io/a/b', '@sha256:ff'],
  ])('reads %s', (image, repository, suffix) => expect(parseImage(image)).toMatchObject({ repository, suffix }));
});

describe('routePull', () => {
  it('keeps the rest of the path', () => {
    expect(route('quay.io/a/b@sha256:ff', rule('quay.io/a', 'm.example/x')).mirrors).toEqual([
      'm.example/x/b@sha256:ff',
    ]);
  });
  it('matches whole segments only', () => {
    expect(route('quay.io/ab/c@sha256:ff', rule('quay.io/a', 'm.example')).rules).toEqual([]);
  });
  it('replaces the host under a wildcard', () => {
    expect(route('eu.gcr.io:5000/a:1', rule('*.gcr.io', 'm.example', 'tag')).rules).toHaveLength(1);
    expect(route('eu.gcr.io/a:1', rule('*.gcr.io', 'm.example', 'tag')).mirrors).toEqual(['m.example/a:1']);
  });
  it('lets a specific digest rule hide a general tag rule', () => {
    const specific = rule('quay.io/a', 'm.example/a', 'digest', true);
    expect(route('quay.io/a/b:1', rule('quay.io', 'm.example', 'tag'), specific)).toEqual({
      rules: [],
      otherWay: [specific],
      mirrors: [],
      contactsSource: false,
    });
  });
});
