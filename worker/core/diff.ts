export interface DiffQuery {
  /** The whole hash of a commit. */
  from: string;
  /** The same, or absent for the working tree. */
  to?: string;
  paths: string[];
}

export interface Hunk {
  oldStart: number;
  newStart: number;
  /** Each starts with `-`, `+` or a space. */
  lines: string[];
}

export interface FileDiff {
  path: string;
  hunks: Hunk[];
}

/** Of the `changes` commits that changed `path`, `together` changed `companion` too. */
export interface Companion {
  path: string;
  companion: string;
  together: number;
  changes: number;
}
