import { describe, expect, it } from 'vitest';
import { identityOf, isAllowed } from '../../src/kube/rbac.ts';

const ME = identityOf('system:serviceaccount:ops:mover');
const ACCOUNT = { kind: 'ServiceAccount', name: 'mover', namespace: 'ops' };
const GET_POD = { verb: 'get', group: '', resource: 'pods', namespace: 'shop', name: 'web' };

const grant = (rule = {}, rest = {}) => ({
  subjects: [ACCOUNT],
  rules: [{ verbs: ['get'], apiGroups: [''], resources: ['pods'], resourceNames: [], nonResourceURLs: [], ...rule }],
  hidesSubjects: false,
  hidesRules: false,
  ...rest,
});

describe('isAllowed', () => {
  it.each([
    ['an exact rule', grant(), GET_POD, true],
    ['another verb', grant({ verbs: ['list'] }), GET_POD, false],
    ['a subresource of an allowed resource', grant(), { ...GET_POD, resource: 'pods/log' }, false],
    ['*/log', grant({ resources: ['*/log'] }), { ...GET_POD, resource: 'pods/log' }, true],
    ['pods/*', grant({ resources: ['pods/*'] }), { ...GET_POD, resource: 'pods/log' }, false],
    ['a star among the names', grant({ resourceNames: ['*'] }), GET_POD, false],
    ['a RoleBinding elsewhere', grant({}, { namespace: 'ops' }), GET_POD, false],
    ['a URL by prefix', grant({ nonResourceURLs: ['/logs/*'] }), { verb: 'get', path: '/logs/a' }, true],
    [
      'a URL through a RoleBinding',
      grant({ nonResourceURLs: ['*'] }, { namespace: 'ops' }),
      { verb: 'get', path: '/logs' },
      false,
    ],
    [
      "the namespace's group",
      grant({}, { subjects: [{ kind: 'Group', name: 'system:serviceaccounts:ops' }] }),
      GET_POD,
      true,
    ],
    ['a subject without a namespace', grant({}, { subjects: [{ ...ACCOUNT, namespace: undefined }] }), GET_POD, false],
    ['hidden rules', grant({ verbs: [] }, { hidesRules: true }), GET_POD, undefined],
    ['hidden subjects', grant({}, { subjects: [], hidesSubjects: true }), GET_POD, undefined],
    [
      'hidden subjects of a role that would not do',
      grant({ verbs: [] }, { subjects: [], hidesSubjects: true }),
      GET_POD,
      false,
    ],
  ])('judges %s', (_, given, access, expected) => {
    expect(isAllowed([given], ME, access)).toBe(expected);
  });

  it('never says no while there may be other bindings, and still says yes', () => {
    expect(isAllowed([], ME, GET_POD, true)).toBeUndefined();
    expect(isAllowed([grant()], ME, GET_POD, true)).toBe(true);
  });

  it("does not know a person's groups", () => {
    expect(
      isAllowed([grant({}, { subjects: [{ kind: 'Group', name: 'staff' }] })], identityOf('someone'), GET_POD),
    ).toBeUndefined();
  });
});
