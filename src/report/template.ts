import Handlebars from 'handlebars/runtime.js';
import { createHash } from 'node:crypto';
import script from '../../templates/page.js?raw';
import styles from '../../templates/page.css?raw';
import page from '../../templates/partials/page.html.hbs';
import { counted } from '../contract/index.ts';
import {
  escapeJira,
  escapeMarkdown,
  escapeMermaid,
  escapeXml,
  jiraBlock,
  markdownBlock,
  markdownCell,
  markdownCode,
  plainLine,
  withoutCodeTags,
} from './escape.ts';

type Escape = (text: string) => string;

/** A precompiled template. */
export interface Specification {
  main(container: { escapeExpression: (value: unknown) => string }, ...rest: unknown[]): string;
}

export type Template = (view: object) => string;
type Partials = Record<string, Specification>;
type Helpers = Record<string, Handlebars.HelperDelegate>;

/** Finished markup, which `{{…}}` lets through. */
const markup = (text: string) => new Handlebars.SafeString(text);

const COMMON_HELPERS: Helpers = {
  counted: (count: number, noun: string) => counted(count, noun),
  upper: (text: string) => text.toUpperCase(),
};

/** Handlebars escapes for HTML alone. With its escape replaced, `{{…}}` is safe in any format and none can forget. */
function link(specification: Specification, escape: Escape) {
  const escapeExpression = (value: unknown) => {
    if (value instanceof Handlebars.SafeString) return value.toString();
    return typeof value === 'string' || typeof value === 'number' ? escape(String(value)) : '';
  };
  const main: Specification['main'] = (container, ...rest) =>
    specification.main(Object.assign(container, { escapeExpression }), ...rest);
  return Handlebars.template({ ...specification, main });
}

function dialect(escape: Escape, helpers: Helpers = {}, builtIn: Partials = {}) {
  return (specification: Specification, own: Partials = {}): Template =>
    (view) => {
      const partials = Object.entries({ ...builtIn, ...own }).map(([name, one]) => [name, link(one, escape)] as const);
      const options = { helpers: { ...COMMON_HELPERS, ...helpers }, partials: Object.fromEntries(partials) };
      return link(specification, escape)(view, options);
    };
}

const hashOf = (source: string) => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

/** The page may run its own style and script, and can load nothing. */
const policy = () =>
  `default-src 'none'; style-src ${hashOf(styles)}; script-src ${hashOf(script)}; img-src data:; base-uri 'none'; form-action 'none'`;

/** `{{#> page title=…}}` wraps a body in the head, styles and script that all pages share. */
export const htmlTemplate = dialect(
  escapeXml,
  { policy: () => markup(policy()), styles: () => markup(styles), script: () => markup(script) },
  { page },
);

export const xmlTemplate = dialect(escapeXml);

export const markdownTemplate = dialect(escapeMarkdown, {
  code: (text: string) => markup(markdownCode(text)),
  cell: (text: string) => markup(markdownCell(text)),
  mermaid: (text: string) => markup(escapeMermaid(text)),
  block: (text: string, language: string, { hash }: { hash: { indent?: number } }) =>
    markup(markdownBlock(text, language, hash.indent)),
});

export const jiraTemplate = dialect(escapeJira, { block: (text: string) => markup(jiraBlock(text)) });

export const plainTemplate = dialect((text) => withoutCodeTags(plainLine(text)), {
  verbatim: (text: string) => markup(withoutCodeTags(text)),
});
