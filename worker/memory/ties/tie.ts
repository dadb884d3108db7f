import { codebaseOf } from '../../codebase/ask';
import { asSheafError } from '../../core/errors';
import type { NewMemory } from '../../core/memory';
import { Tie, type Untied } from '../../core/ties';
import type { Reach } from '../../platform/postgres';
import { projectObject } from '../../project/object';
import { isDecisionAt } from '../summaries/layout';

const LONGEST_DECISION = 240;

/** Answers with `otherwise` in a project that has no code. */
export async function unlessNoCode<Result>(asked: Promise<Result>, otherwise: Result): Promise<Result> {
  try {
    return await asked;
  } catch (error) {
    if (asSheafError(error)?.code === 'not_found') return otherwise;
    throw error;
  }
}

/** A short note whole. Otherwise the text from the start of the sentence at `offset`, in one line. */
function decisionAt({ kind, text }: Pick<NewMemory, 'kind' | 'text'>, offset: number): string | undefined {
  if (kind === 'summary' && !isDecisionAt(text, offset)) return undefined;
  const isWhole = kind === 'note' && text.length <= LONGEST_DECISION;
  const boundary = kind === 'note' ? /\n|[.!?] /g : /\n/g;
  const before = [...text.slice(0, offset).matchAll(boundary)].at(-1);
  const rest = isWhole ? text : (text.slice(before ? before.index + 1 : 0).split('\n')[0] ?? '');
  const line = rest
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^(?:[-*]|Decided:|Notes:) /, '');
  return line.length > LONGEST_DECISION ? `${line.slice(0, LONGEST_DECISION).toWellFormed()}…` : line;
}

/** The ties to store with a note or summary: the code that it names, as the caller's checkout has it now. */
export async function findTies(reach: Reach, memory: Pick<NewMemory, 'kind' | 'text'>): Promise<Tie[]> {
  return (await findTying(reach, memory)).ties;
}

/** Like `findTies`, with the names that could not be tied. */
export async function findTying(
  reach: Reach,
  memory: Pick<NewMemory, 'kind' | 'text'>,
): Promise<{ ties: Tie[]; untied: Untied[] }> {
  const asked = codebaseOf(reach, new Set())('tiesOfText', { text: memory.text });
  const found = await unlessNoCode(asked, undefined);
  if (!found) {
    await projectObject(reach.env, reach.space, reach.project).awaitCode();
    return { ties: [], untied: [] };
  }
  const ties = found.ties.map(({ offset, ...tie }) => ({ ...tie, decision: decisionAt(memory, offset) }));
  return { ties, untied: found.untied };
}

/** A memory's ties. An import may have brought anything in their place. */
export function tiesOf({ ties = [] }: Pick<NewMemory, 'ties'>): Tie[] {
  return ties.flatMap((tie) => Tie.safeParse(tie).data ?? []);
}

/** Tells code tools of memories that were stored or imported. A superseded one is taken out, and an end user's is never put in. */
export async function indexTies(
  { env, space, project, person, user }: Reach,
  memories: NewMemory[],
): Promise<void> {
  const tied = memories.filter(({ kind }) => kind === 'note' || kind === 'summary');
  if (tied.length === 0) return;
  const ties = tied
    .filter(({ supersededBy, endUser = user }) => !supersededBy && !endUser)
    .flatMap((memory) => {
      const { id, kind, saidAt, author = person } = memory;
      return tiesOf(memory).map((tie) => ({ ...tie, memory: id, kind, author, saidAt }));
    });
  await projectObject(env, space, project).replaceTies(
    tied.map(({ id }) => id),
    ties,
  );
}

/** Keeps code tools from showing memories that were superseded or forgotten. */
export async function dropTies({ env, space, project }: Reach, ids: string[]): Promise<void> {
  if (ids.length > 0) await projectObject(env, space, project).replaceTies(ids, []);
}
