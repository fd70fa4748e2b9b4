// What scripts/templates.js makes of the files in templates/.

declare module '*.hbs' {
  const specification: import('./template.ts').Specification;
  export default specification;
}

declare module '*?raw' {
  const text: string;
  export default text;
}

declare module 'handlebars/runtime.js' {
  export { default } from 'handlebars';
}
