import type { Companion, DiffQuery, FileDiff } from './diff';
import type { ErrorCode } from './errors';
import type { EditedFile, LineEdit, LineRange, SourceReply, TextMatches, TextQuery } from './source';
import type { Difference } from './sync';
import type { WordMatches, WordQuery } from './word-search';

/** What the Worker can ask of the CLI over a link. */
interface LinkMethods {
  /** Returns once every write that finished before the call is in the snapshot. `snapshot` is the one stored now. */
  barrier(params: { snapshot: string }): null;
  /** Whether a folder is in the checkout, once its symbolic links are followed. */
  holds(params: { folder: string }): boolean;
  /** How a commit differs from the snapshot. The facts that it names are uploaded by then. */
  baseline(params: { base?: string }): Difference;
  /** The same for both ends of a range: `to`, and the commit where `from` last met it. */
  range(params: { from: string; to: string }): [start: Difference, end: Difference];
  /** The changed lines of files. One that is left out could not be compared. */
  diff(params: DiffQuery): FileDiff[];
  /** The files that changed with each of `paths` in its last commits up to `commit`. */
  companions(params: { paths: string[]; commit: string }): Companion[];
  /** For each of the files, where the search terms stand in it. */
  mentions(params: { paths: string[]; terms: string[] }): Mention[][];
  /** The text of a file in the checkout. */
  read(params: { path: string }): string;
  /** The lines of each range. */
  excerpts(params: { ranges: LineRange[]; session?: string }): SourceReply[];
  /** Notes that a session was shown these ranges. */
  markShown(params: { ranges: LineRange[]; session?: string }): null;
  searchText(params: TextQuery): TextMatches;
  findWords(params: WordQuery): WordMatches;
  /** Says that the project has begun to store source. */
  storeSource(params: object): null;
  edit(params: { edits: LineEdit[] }): EditedFile[];
}

export type Mention = [line: number, term: string];

export type LinkMethod = keyof LinkMethods;
export type LinkParams<Method extends LinkMethod> = Parameters<LinkMethods[Method]>[0];
export type LinkResult<Method extends LinkMethod> = ReturnType<LinkMethods[Method]>;

export interface LinkRequest {
  id: number;
  method: LinkMethod;
  params: unknown;
}

/** `working` is sent while an answer takes long, so that silence means the link is gone. */
export type LinkReply = { id: number } & (
  | { result: unknown }
  | { error: string; code?: ErrorCode }
  | { working: true }
);

/** The close code that tells the CLI to stop, and not to reconnect. */
export const CHECKOUT_REMOVED = 4410;

/** How long a link may take to show that it has heard a call. */
export const LINK_SILENCE_MS = 1500;
/** How long it may then go between signs of life. It is awake, so a pause only means a busy machine. */
export const LINK_BUSY_MS = 15_000;

/** The close code when one of a person's tokens ends. The CLI reconnects, and learns whether it was its own. */
export const TOKEN_ENDED = 4003;

/** The close code when the project is renamed or merged. The CLI reconnects, and its name leads to the new one. */
export const PROJECT_MOVED = 4301;
