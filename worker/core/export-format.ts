import type { HeldWords } from './identity';

// An export is JSON lines: a heading, records that each name their project, and an end.

/** The newest that can be read. An export says 2 only if it may hold records that format 1 lacks. */
export const EXPORT_FORMAT = 2;

export const EXPORT_END = { type: 'end' };

/** `person` made the export. Their records become the importer's, who may have another name there. */
export function exportHeading(person: string, isEverything = false): object {
  return { type: 'sheaf-export', format: isEverything ? EXPORT_FORMAT : 1, person };
}

/** What the Worker asks the local server to take out of its backups. Without `forgotten`, the whole project. */
export interface BackupRemoval {
  space: string;
  project: string;
  /** An older backup has the project under the names that it had then. */
  aliases: string[];
  forgotten?: {
    /** A backup may hold them in what has since been rewritten or removed. */
    words?: HeldWords;
    memories: string[];
    documents: { name: string; author: string; endUser?: string | null }[];
  };
}
