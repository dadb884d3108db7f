import type { Scope } from '../access/scope';
import { countTokens } from '../core/budget';
import { holderOf } from '../core/identity';
import { type Memory, shortId, sourceOf } from '../core/memory';
import type { Inserted, InsertedRecord, SentPart } from '../core/proxy';
import type { Briefing } from '../core/sessions';
import { widenForReading } from '../memory/reading';
import { sentParts, wordsOf } from '../memory/recall/sent';
import { memoriesById } from '../memory/store/read';
import { logFailure } from '../platform/log';
import { projectObject } from '../project/object';
import { threadsOf } from '../proxy/threads/shards';

export const LISTED_INSERTIONS = 200;

async function readMemories(scope: Scope, ids: string[]): Promise<Memory[]> {
  return ids.length > 0 ? memoriesById(await widenForReading(scope), [...new Set(ids)]) : [];
}

/** Notes what a hook was given for its session. It never throws: the hook must get its answer all the same. */
export async function noteHookInsertion(
  scope: Scope,
  kind: 'briefing' | 'memory',
  { text, memories }: Briefing,
): Promise<void> {
  const { env, space, project, person, user, session } = scope;
  if (!session || !text) return;
  try {
    const parts = sentParts(text, memories, await readMemories(scope, memories));
    await projectObject(env, space, project).addHookInsertion(
      { space, project, person, user, session },
      { at: Date.now(), kind, tokens: countTokens(text), memories, parts },
    );
  } catch (error) {
    logFailure('session.insertion', error);
  }
}

function recordOf(
  id: string,
  memory: Memory | undefined,
  part: SentPart | undefined,
  person: string,
): InsertedRecord {
  if (!memory) return { id, source: '', text: '', extent: 'gone' };
  const source = sourceOf(memory, person);
  if (!part) return { id, source, text: memory.text, extent: 'unknown' };
  const text = wordsOf(memory.text, part);
  if (part.hasOtherWords) return { id, source, text, extent: 'reworded' };
  return { id, source, text, extent: text === memory.text ? 'whole' : 'part' };
}

function lineOf({ id, source, text, extent }: InsertedRecord): string {
  return `${shortId(id)} ${extent === 'gone' ? 'is forgotten, or no longer shared.' : `${source}: ${text}`}`;
}

/**
 * What hooks and the proxy put into one of the caller's sessions, newest first. The words are read from the
 * store as it is now, so nothing forgotten is shown.
 */
export async function listInsertions(scope: Scope, session: string, before: number): Promise<Inserted[]> {
  const { env, space, project, person, user } = scope;
  const page = { before, limit: LISTED_INSERTIONS };
  const [byProxy, byHooks] = await Promise.all([
    threadsOf(env, scope).inserted(holderOf(scope), project, session, page),
    projectObject(env, space, project).hookInsertions({ space, project, person, user, session }, page),
  ]);
  const ids = [...byProxy, ...byHooks].flatMap(({ memories }) => memories);
  const stored = new Map((await readMemories(scope, ids)).map((memory) => [memory.id, memory]));
  const withWords = (insertion: Inserted, parts: Record<string, SentPart> | null): Inserted => {
    if (insertion.memories.length === 0) return insertion;
    const records = insertion.memories.map((id) => recordOf(id, stored.get(id), parts?.[id], person));
    return { ...insertion, records, text: records.map(lineOf).join('\n') };
  };
  return [
    ...byProxy.map((each) => {
      const memories = each.memories.flatMap((id) => stored.get(id) ?? []);
      return withWords(each, sentParts(each.text, each.memories, memories));
    }),
    ...byHooks.map(({ parts, ...each }) => withWords({ ...each, turn: 0, agent: '', text: '' }, parts)),
  ]
    .sort((left, right) => right.at - left.at)
    .slice(0, LISTED_INSERTIONS);
}
