import type { Scope } from '../access/scope';
import { clip, countTokens } from '../core/budget';
import { holderOf } from '../core/identity';
import { type Memory, shortId, sourceOf } from '../core/memory';
import type { Inserted } from '../core/proxy';
import type { Briefing } from '../core/sessions';
import { widenForReading } from '../memory/reading';
import { memoriesById } from '../memory/store/read';
import { logFailure } from '../platform/log';
import { projectObject } from '../project/object';
import { threadsOf } from '../proxy/threads/shards';

export const LISTED_INSERTIONS = 200;

/** Notes what a hook was given for its session. It never throws: the hook must get its answer all the same. */
export async function noteHookInsertion(
  { env, space, project, person, user, session }: Scope,
  kind: 'briefing' | 'memory',
  { text, memories }: Briefing,
): Promise<void> {
  if (!session || !text) return;
  const insertion = { at: Date.now(), kind, tokens: countTokens(text), memories };
  try {
    await projectObject(env, space, project).addHookInsertion(
      { space, project, person, user, session },
      insertion,
    );
  } catch (error) {
    logFailure('session.insertion', error);
  }
}

function withWords(insertion: Inserted, stored: Map<string, Memory>, person: string): Inserted {
  if (insertion.memories.length === 0) return insertion;
  const lines = insertion.memories.map((id) => {
    const memory = stored.get(id);
    if (!memory) return `${shortId(id)} is forgotten, or no longer shared.`;
    return `${shortId(id)} ${sourceOf(memory, person)}: ${clip(memory.text, insertion.tokens)}`;
  });
  return { ...insertion, text: lines.join('\n') };
}

/**
 * What hooks and the proxy put into one of the caller's sessions, newest first. The words are read from the
 * store as it is now, so nothing forgotten is shown.
 */
export async function listInsertions(scope: Scope, session: string): Promise<Inserted[]> {
  const { env, space, project, person, user } = scope;
  const [byProxy, byHooks] = await Promise.all([
    threadsOf(env, scope).inserted(holderOf(scope), project, session, LISTED_INSERTIONS),
    projectObject(env, space, project).hookInsertions(
      { space, project, person, user, session },
      LISTED_INSERTIONS,
    ),
  ]);
  const insertions = [...byProxy, ...byHooks.map((each) => ({ ...each, turn: 0, agent: '', text: '' }))]
    .sort((left, right) => right.at - left.at)
    .slice(0, LISTED_INSERTIONS);
  const ids = [...new Set(insertions.flatMap(({ memories }) => memories))];
  const memories = ids.length > 0 ? await memoriesById(await widenForReading(scope), ids) : [];
  const stored = new Map(memories.map((memory) => [memory.id, memory]));
  return insertions.map((insertion) => withWords(insertion, stored, person));
}
