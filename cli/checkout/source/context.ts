import type { Checkout } from '../checkout';
import type { Syncer } from '../sync';

/** What it takes to read, search and edit a checkout's files for the server. */
export interface SourceContext {
  checkout: Checkout;
  /** `has(path)` and `paths()` say which files the snapshot holds. Nothing else may be served. */
  syncer: Syncer;
  /** Whether the link was opened with `--allow-edit`. */
  allowEdit: boolean;
}
