// Types for imports that bring none. The first two are what scripts/templates.js makes of the files in templates/.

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

// Its own declarations import each other without file endings, which Node's resolution does not follow.
declare module '@dagrejs/dagre' {
  export interface Point {
    x: number;
    y: number;
  }
  export class Graph {
    setGraph(options: { nodesep: number; ranksep: number; marginx: number; marginy: number }): void;
    setNode(id: string, size: { width: number; height: number }): void;
    setEdge(from: string, to: string, options: { weight: number }): void;
    graph(): { width: number; height: number };
    node(id: string): Point;
    edge(from: string, to: string): { points: Point[] };
  }
  export function layout(graph: Graph): void;
}
