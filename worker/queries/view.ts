import type { EditedFile, LineEdit } from '../core/source';
import type { MemoryTie } from '../core/ties';
import type { Graph } from '../graph/graph';
import type { Pace } from '../graph/pace';
import type { SourceReader } from './source-reader';

/** The code as it was at a commit. */
export interface Baseline {
  /** Null in a repo that has no commit yet, where every file is new. */
  commit: string | null;
  graph: Graph;
  /** The paths that were added, edited or removed since, sorted. */
  changed: string[];
  /** For a range of commits: its end, which is compared in place of the checkout. */
  end?: { commit: string; graph: Graph };
}

/** All that a query can reach. */
export interface CodeView {
  graph: Graph;
  /** Runs work that may read many files, in slices and up to a deadline. Without it, work runs in one go. */
  pace?: Pace;
  /** The id of the snapshot that `graph` is made from. */
  snapshotId: string;
  /** Absent when this person can't get the source, and the answer must come from the graph alone. */
  reader?: SourceReader;
  /** Who asks. */
  person: string;
  /** The ties of memories to code that was at one of `paths`, or had one of `anchors` as its name. */
  tiesNear(paths: string[], anchors: string[]): Promise<MemoryTie[]>;
  /** `base` is a git ref, HEAD by default, or a range `A..B`. A branch stands for its merge base with the end. */
  baseline(base?: string): Promise<Baseline>;
  /** Changes the source. Throws, with the reason, if it can't be edited. */
  edit(edits: LineEdit[]): Promise<EditedFile[]>;
}
