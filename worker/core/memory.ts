import * as z from 'zod';
import { LIMITS } from './limits';
import { PersonName, UserId } from './names';

export const MemoryKind = z.enum(['note', 'passage', 'summary', 'document', 'commit']);
export type MemoryKind = z.output<typeof MemoryKind>;

/** One thing that was done to a memory after it was saved. */
export const Change = z.object({
  /** `outdated` is for what only said the same as a memory that was replaced. */
  action: z.enum(['replaced', 'outdated', 'restored', 'pinned', 'unpinned']),
  by: z.string(),
  at: z.iso.datetime({ offset: true }),
});
export type Change = z.output<typeof Change>;

/** A memory as it is stored, shown and exported. */
export const Memory = z.object({
  id: z.string().regex(/^[0-9a-f]{32}$/),
  kind: MemoryKind,
  text: z.string(),
  author: z.string(),
  /** The end user of the author's app, who alone may read it. */
  endUser: z.string().nullish(),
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
  changes: z.array(Change).optional(),
});
export type Memory = z.output<typeof Memory>;

export type NewMemory = Pick<Memory, 'id' | 'kind' | 'text' | 'saidAt'> & Partial<Memory>;

/** Short ids or whole ones. Models often send one id without a list, and digits as a number. */
export const MemoryIds = z.preprocess(
  (ids) => [ids].flat().map((id) => (typeof id === 'number' ? String(id) : id)),
  z.array(z.string().trim().min(1).max(64)).max(LIMITS.memoryIds),
);

/** Nine digits of an id. They cost three tokens, where as many bits in hex cost five. */
export function shortId(id: string): string {
  return String(100_000_000 + (Number.parseInt(id.slice(0, 12), 16) % 900_000_000));
}

/** Who said a memory or where it is from, in few words, for `person` to read. */
export function sourceOf({ kind, speaker, author, document, details }: Memory, person?: string): string {
  if (kind === 'document') return `${document}:${details.line ?? 1}`;
  if (kind === 'commit') return `commit ${String(details.hash).slice(0, 7)} by ${speaker}`;
  if (details.mendedBy) return `${kind} by ${author}, mended by ${details.mendedBy}`;
  if (kind !== 'passage') return `${kind} by ${author}`;
  return person === undefined || author === person
    ? (speaker ?? author)
    : `${speaker} in ${author}'s session`;
}

export interface ShownMemory extends Memory {
  shortId: string;
  /** Such as that the code it names has changed. */
  remark?: string;
}

export interface MemoryHistory {
  memory: Memory & Partial<ShownMemory>;
  replaced: Memory[];
  replacedBy: Memory[];
  /** The first of the passages that it was derived from. */
  sources: Memory[];
  /** For a passage, the turns before and after it. */
  around: Memory[];
}

export const Forgetting = z
  .object({
    ids: MemoryIds.optional(),
    session: z.string().min(1).max(LIMITS.nameCharacters).optional().describe('One of your sessions'),
    match: z
      .string()
      .max(LIMITS.queryCharacters)
      .regex(/^[^\0]*$/, 'must not hold NUL')
      .refine((text) => text.trim() !== '', 'must not be blank')
      .optional()
      .describe('Text that a memory holds, in any case'),
    user: UserId.optional().describe("One end user's: yours, or for an admin anyone's with that id"),
    author: PersonName.optional().describe("For an admin: one teammate's, their end users' too"),
    everyone: z.boolean().optional().describe("For an admin: reach everybody's words"),
    dryRun: z.boolean().optional().describe('Only list what would go'),
  })
  .refine(
    ({ ids, session, match, user, author }) => ids || session || match || user || author,
    'give ids, a session or a match, or else a user or an author',
  );
export type Forgetting = z.output<typeof Forgetting>;

export interface Forgotten {
  dryRun: boolean;
  count: number;
  /** The first of them that the caller may read. */
  memories: Memory[];
  /** What they had replaced, and is current again. */
  restored: Memory[];
  /** What still holds their words. */
  remaining: {
    /** Of what the caller may read, how many, and the first. */
    count: number;
    memories: Memory[];
    /** For an admin, how many more are other people's. */
    unreadable?: number;
  };
}

export interface Restored {
  restored: Memory[];
  /** The correction that was current, and is now history. */
  undone: Memory[];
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

/** What one reader can list. */
export interface MemoryCounts {
  kinds: Record<MemoryKind, number>;
  /** Of the passages, the commands that were run. */
  commands: number;
  /** Of the notes, those whose code has changed in the reader's checkout. */
  changed: number;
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
