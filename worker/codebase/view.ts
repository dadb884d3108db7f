import type { Graph } from '../graph/graph';
import type { Checkout } from './checkouts';
import type { Link } from './links';

/** What a query sees: one checkout's graph, and its source if the asker holds a link to it. */
export interface CodeView {
  graph: Graph;
  checkout: Checkout;
  link?: Link;
}

/** Who asks, and from where. It decides the checkout. */
export interface Asker {
  person: string;
  project: string;
  cwd?: string;
}
