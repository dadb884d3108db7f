import type { DocumentOptions, StoredDocument } from './options';
import type { Project as AnywhereProject } from './project';

export interface SyncReport {
  /** How many files the checkout has. */
  files: number;
  changed: string[];
  removed: string[];
  skipped: { path: string; reason: string }[];
}

export interface WatchOptions {
  /** Lets the `edit` tool write to the folder. */
  allowEdit?: boolean;
  /** Hears of the first sync, and of each later one that changed something. */
  onSync?(report: SyncReport): void;
}

export interface Watcher {
  close(): Promise<void>;
}

/** One session in one project, with the use of this machine's files. */
export interface Project extends AnywhereProject {
  /** Stores a file or a text in the project, and pins it to this session. */
  addDocument(
    document: string | { name: string; text: string },
    options?: DocumentOptions,
  ): Promise<StoredDocument>;
  /** Uploads a folder's facts once. Tools then answer from that snapshot, without source. */
  sync(folder?: string): Promise<SyncReport>;
  /** Keeps a folder synced and serves its source to the tools, until it is closed or this process ends. */
  watch(folder?: string, options?: WatchOptions): Promise<Watcher>;
}
