import * as z from 'zod';

export const MemoryKind = z.enum(['note', 'passage', 'summary', 'document']);
export type MemoryKind = z.output<typeof MemoryKind>;

/** A memory as it is stored, shown and exported. */
export const Memory = z.object({
  id: z.string().regex(/^[0-9a-f]{32}$/),
  kind: MemoryKind,
  text: z.string(),
  author: z.string(),
  speaker: z.string().nullable().default(null),
  session: z.string().nullable().default(null),
  /** The name of the document that a chunk is from. */
  document: z.string().nullable().default(null),
  /** A passage's place in its session, or a chunk's in its document, from 1. */
  position: z.int32().nullable().default(null),
  branch: z.string().nullable().default(null),
  saidAt: z.iso.datetime({ offset: true }),
  pinned: z.boolean().default(false),
  supersededBy: z.string().nullable().default(null),
  /** The ids of the memories that this one was derived from. Forgetting one of them removes it. */
  sources: z.array(z.string()).default([]),
  /** The files that were edited. */
  files: z.array(z.string()).default([]),
  /** The code that it names. */
  ties: z.array(z.unknown()).default([]),
  /** What only one kind has, such as a chunk's heading. */
  details: z.record(z.string(), z.unknown()).default({}),
});
export type Memory = z.output<typeof Memory>;

export type NewMemory = Pick<Memory, 'id' | 'kind' | 'text' | 'saidAt'> & Partial<Memory>;

/** A short id or a whole one. Models often send digits as a number. */
export const MemoryId = z.preprocess(
  (id) => (typeof id === 'number' ? String(id) : id),
  z.string().trim().min(1).max(64),
);

/** Nine digits of an id. They cost three tokens, where as many bits in hex cost five. */
export function shortId(id: string): string {
  return String(100_000_000 + (Number.parseInt(id.slice(0, 12), 16) % 900_000_000));
}

export interface DocumentEntry {
  name: string;
  hash: string;
  author: string;
  tokens: number;
  addedAt: string;
}

export interface AddedDocument extends DocumentEntry {
  /** For a duplicate, the other fields are those of the document that already has this text. */
  outcome: 'added' | 'replaced' | 'unchanged' | 'duplicate';
}

export interface MemoryStatus {
  memories: number;
  /** How many still lack a vector of the current model. */
  pending: number;
  /** As `provider/model`. */
  model: string | null;
  search: 'hybrid' | 'keyword';
  /** Why search is by keyword only, or why vectors are late. */
  reason?: string;
  /** Set while the local model is being fetched. */
  download?: { received: number; total: number };
  /** Whether waiting would not help until something is put right. */
  stalled: boolean;
}

/** What the local server says of its embedding model. */
export interface LocalModelState extends Pick<MemoryStatus, 'download'> {
  ready: boolean;
  failure?: string;
}

/** The status that the local embedder answers with while it fetches its model. */
export const MODEL_DOWNLOADING = 425;
