import type { EditedFile, LineEdit } from '../core/source';
import type { MemoryTie } from '../core/ties';
import type { Graph } from '../graph/graph';
import type { SourceReader } from './source-reader';

/** The code as it was at a commit. */
export interface Baseline {
  /** Null in a repo that has no commit yet, where every file is new. */
  commit: string | null;
  graph: Graph;
  /** The paths that were added, edited or removed since, sorted. */
  changed: string[];
}

/** All that a query can reach. */
export interface CodeView {
  graph: Graph;
  /** The id of the snapshot that `graph` is made from. */
  snapshotId: string;
  /** Absent when this person can't get the source, and the answer must come from the graph alone. */
  reader?: SourceReader;
  /** Who asks. */
  person: string;
  /** The ties of memories to code that was at one of `paths`, or had one of `anchors` as its name. */
  tiesNear(paths: string[], anchors: string[]): Promise<MemoryTie[]>;
  /** `base` is any git ref, HEAD by default. A branch stands for its merge base with HEAD. */
  baseline(base?: string): Promise<Baseline>;
  /** Changes the source. Throws, with the reason, if it can't be edited. */
  edit(edits: LineEdit[]): Promise<EditedFile[]>;
}
