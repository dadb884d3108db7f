import * as z from 'zod';
import { LIMITS } from './limits';

const Text = z.string().max(LIMITS.pathCharacters);

/** A symbol or file that a memory names, as it was when the memory was saved. */
export const Tie = z.object({
  path: Text,
  /** `Class.name`. Absent for a whole file. */
  name: Text.optional(),
  /** Of the symbol's body, or of the file. */
  hash: Text,
  /** A name that finds the code if it moves. */
  anchor: Text.optional(),
  /** Other files that had the same name in them even then, and so are not where it moved to. */
  namesakes: z.array(Text).max(50).optional(),
  /** The symbol's `shape`, which finds it after a rename, and the symbols nearby that had that shape even then. */
  shape: Text.optional(),
  twins: z.array(z.string()).max(50).optional(),
  /** What the memory says of this code, in a line. Absent when it only mentions it. */
  decision: Text.optional(),
});
export type Tie = z.infer<typeof Tie>;

/** A tie, with the id, kind, author and date of its memory. */
export interface MemoryTie extends Tie {
  memory: string;
  kind: string;
  author: string;
  /** ISO 8601. */
  saidAt: string;
}

/** A name that a memory gives as code, and that fits no place or too many. */
export interface Untied {
  name: string;
  isAmbiguous: boolean;
}

/** Where tied code is in a checkout. */
export interface Whereabouts {
  /** Absent when it is gone. */
  path?: string;
  name?: string;
  isChanged: boolean;
}

/** Code that a reply shows: a symbol by its `Class.name`, or else a file or some of its lines. */
export interface CodeInView {
  path: string;
  name?: string;
  start?: number;
  end?: number;
}

/** What a memory says about code in view. */
export interface Decision {
  /** The memory's id. */
  id: string;
  path: string;
  name?: string;
  isChanged: boolean;
  /** Ready to print. */
  line: string;
}

/** The code that a tie is to, as `path#name` or `path`. */
export function targetOfTie({ path, name }: Tie): string {
  return name ? `${path}#${name}` : path;
}
