import * as z from 'zod';
import { SEVERITIES } from '../contract/index.ts';
import { versionOne } from './config-file.ts';

const text = z.string().trim().min(1);

const step = z.strictObject({
  text,
  /** A list, so that no name from a dump is ever read by a shell. */
  command: z.array(z.coerce.string(), 'expected a list of arguments, such as [kubectl, get, pods]').min(1).optional(),
  risk: z.enum(['read-only', 'reversible', 'disruptive', 'irreversible']).optional(),
});

const advice = z.preprocess(
  (value) => [value].flat().map((item: unknown) => (typeof item === 'string' ? { text: item } : item)),
  z
    .array(
      step.refine(({ command, risk }) => !command || risk, {
        path: ['risk'],
        error: 'a step with a command must state its risk',
      }),
    )
    .min(1),
);

const rule = z
  .strictObject({
    id: z.string().regex(/^[a-z0-9][a-z0-9-]*$/, 'expected lower-case letters, digits and dashes'),
    title: text,
    severity: z.enum(SEVERITIES),
    advice,
    url: z.url({ protocol: /^https?$/, error: 'expected an http or https address' }).optional(),
    namespace: text.optional(),
    kind: text.optional(),
    when: text.optional(),
    log: text.optional(),
    blame: z.strictObject({ kind: text, name: text, namespace: text.optional() }).optional(),
  })
  .refine(
    ({ kind, when, log }) => (log ? !kind && !when : kind && when),
    'expected either `kind` with `when`, or `log`',
  );

export const ruleFile = z.strictObject({
  version: versionOne,
  rules: z.array(rule),
});

export type Rule = z.infer<typeof rule>;
