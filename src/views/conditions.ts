import {
  uniqueBy,
  type Condition,
  type Evidence,
  type Field,
  type KubeObject,
  type Moment,
} from '../contract/index.ts';
import { once } from './view.ts';

/** Cluster API keeps a second set while it moves between versions. */
const LISTS = ['status.conditions', 'status.v1beta2.conditions', 'status.deprecated.v1beta1.conditions'];

/** Every condition that was shown. A type may occur twice, the current form first. */
export const conditionsOf = once((object: KubeObject): readonly Condition[] =>
  LISTS.flatMap((path) => object.at(path).items()).map(readCondition),
);

export const conditionOf = (object: KubeObject, type: string): Condition | undefined =>
  conditionsOf(object).find((condition) => condition.type === type);

/** The current form of each type. */
export const currentConditionsOf = (object: KubeObject): Condition[] =>
  uniqueBy(conditionsOf(object), ({ type }) => type);

export const readCondition = (field: Field): Condition => new ShownCondition(field);

/** A class, since every pod has several and most are only asked whether they hold. */
class ShownCondition implements Condition {
  readonly type: string;
  readonly status: string | undefined;

  constructor(readonly field: Field) {
    const written = field.key('status');
    this.type = field.key('type').string() ?? '';
    this.status = written.string() ?? { true: 'True', false: 'False' }[String(written.boolean())];
  }

  get holds(): boolean | undefined {
    return this.status === 'True' ? true : this.status === 'False' ? false : undefined;
  }

  get reason(): string {
    return this.field.key('reason').string() ?? '';
  }

  get message(): string {
    return this.field.key('message').string() ?? '';
  }

  get since(): Moment {
    return this.field.key('lastTransitionTime');
  }

  cite(focus?: string): Evidence {
    return (this.message ? this.field.key('message') : this.field).cite(focus);
  }
}
