import type { RE2JS } from 're2js';
import { RedactionError } from './error.ts';
import type { Rule } from './mask.ts';
import { createRedactor, type Redactor } from './redactor.ts';

/** Also masks whatever matches one of a site's own patterns. They are RE2, so that none can take exponential time. */
export async function createSiteRedactor(patterns: readonly string[] = []): Promise<Redactor> {
  if (patterns.length === 0) return createRedactor();
  const { RE2JS } = await import('re2js');
  return createRedactor(
    patterns.map((pattern, index) => {
      try {
        return toRule(RE2JS.compile(pattern, RE2JS.MULTILINE));
      } catch (error) {
        // The pattern may itself be the secret, and the library's message goes on to quote it.
        const reason = error instanceof Error ? error.message.replace(/^error parsing regexp: |: `.*/gs, '') : '';
        throw new RedactionError(`Redaction pattern ${index + 1} is not a valid RE2 expression: ${reason}.`);
      }
    }),
  );
}

function toRule(pattern: RE2JS): Rule {
  return function* (text) {
    const matcher = pattern.matcher(text);
    while (matcher.find()) yield { kind: 'custom', start: matcher.start(), end: matcher.end() };
  };
}
