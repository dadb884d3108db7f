import type { Checkout } from '../codebase/checkouts';
import type { Link } from '../codebase/links';
import type { Graph } from '../graph/graph';
import type { Project } from '../project/project';

/** The code as it was at a commit. */
export interface Baseline {
  /** Null in a repo that has no commit yet, where every file is new. */
  commit: string | null;
  graph: Graph;
  /** The paths that were added, edited or removed since, sorted. */
  changed: string[];
}

/** What a query sees: one checkout's graph, and its source if the asker holds a link to it. */
export interface CodeView {
  graph: Graph;
  checkout: Checkout;
  /** The checkouts that could be meant, if the request leaves that open. See `requireOneCheckout`. */
  candidates: Checkout[];
  link?: Link;
  /** Who asks, and the object that has the project's notes by symbol. */
  person: string;
  project: DurableObjectStub<Project>;
  /** `base` is any git ref, HEAD by default. A branch stands for the commit where it last met HEAD. */
  baseline(base?: string): Promise<Baseline>;
}
