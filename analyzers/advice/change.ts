import { kubectl, nameOf, readOnly, type Advice, type ObjectRef } from '../../src/contract/index.ts';

/** The first step of any fix that changes an object. */
export const backUp = (object: ObjectRef): Advice =>
  readOnly(`Save a copy of ${nameOf(object)}.`, {
    ...kubectl('get', object, '-o', 'yaml'),
    saveAs: `${object.kind.toLowerCase()}-${object.name}.backup.yaml`,
  });

/** The last step of any fix. `expectation` completes "Check that …". */
export const verify = (object: ObjectRef, expectation: string): Advice =>
  readOnly(`Check that ${expectation}.`, kubectl('get', object));
