import { digest } from '../core/hash';
import type { NewMemory } from '../core/memory';
import { redact } from '../core/redact';
import type { Turn } from '../core/transcripts/format';
import { projectObject, spaceObject } from '../objects';
import type { Scope } from '../scope';
import { storeMemories } from './store';

const PASSAGE = /[\s\S]{1,1200}(?:\n|$)|[\s\S]{1,1200}(?:\s|$)|[\s\S]{1,1200}/gu;

function passagesOf(scope: Scope, turn: Turn): Promise<NewMemory>[] {
  const said = new Date(turn.timestamp ?? Number.NaN);
  const speaker = redact(turn.name ?? turn.role);
  const session = turn.session ?? scope.session;
  return (redact(turn.text).match(PASSAGE) ?? []).map(
    async (text): Promise<NewMemory> => ({
      // The session is left out, because a fork repeats its parent's turns under a new one.
      id: await digest('passage', scope.person, speaker, text.trim()),
      kind: 'passage',
      text: text.trim(),
      speaker,
      session: session ? redact(session) : null,
      branch: turn.branch ? redact(turn.branch) : null,
      saidAt: (Number.isNaN(said.getTime()) ? new Date() : said).toISOString(),
    }),
  );
}

/** Stores turns as passages, whether a hook or the proxy brought them. Returns how many were new. */
export async function captureTurns(scope: Scope, turns: Turn[]): Promise<number> {
  const passages = await Promise.all(turns.flatMap((turn) => passagesOf(scope, turn)));
  const stored = await storeMemories(scope, passages);
  await spaceObject(scope.env, scope.space).addProject(scope.project);
  const project = projectObject(scope.env, scope.space, scope.project);
  for (const session of new Set(passages.map((passage) => passage.session))) {
    if (session) await project.touchSession(scope.person, session, scope.cwd);
  }
  return stored;
}
