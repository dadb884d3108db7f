import { digest } from '../core/hash';
import { holderOf, type InSession } from '../core/identity';
import { LIMITS } from '../core/limits';
import type { NewMemory } from '../core/memory';
import { redact } from '../core/redact';
import { relativeTo } from '../core/transcripts/edits';
import type { Turn } from '../core/transcripts/format';
import type { KeyedTurn } from '../core/transcripts/keys';
import { piecesOf } from '../core/transcripts/pieces';

export const MOST_FILES = 200;

/** When a turn was said. A time that is missing, unreadable or in the future counts as now. */
export function timeOf({ timestamp = '' }: Turn): number {
  const time = Date.parse(timestamp);
  return time > 0 ? Math.min(time, Date.now()) : Date.now();
}

export function label(text: string | undefined): string | null {
  return text ? redact(text).replace(/\s+/g, ' ').slice(0, LIMITS.nameCharacters).toWellFormed() : null;
}

export function filesOf({ files = [] }: Turn, cwd: string | undefined): string[] {
  const named = files.slice(0, MOST_FILES).flatMap((file) => label(relativeTo(cwd, file)) ?? []);
  return [...new Set(named)];
}

/** A redacted turn as the passages to store. Their ids hold no session, because a fork repeats its parent's. */
export function passagesOf(identity: InSession, turn: KeyedTurn): Promise<NewMemory[]> {
  const { session, cwd } = identity;
  return Promise.all(
    piecesOf(turn.text).map(
      async (text, index): Promise<NewMemory> => ({
        id: await digest('passage', holderOf(identity), turn.key, String(index)),
        kind: 'passage',
        text,
        speaker: label(turn.name) ?? turn.role,
        session,
        branch: label(turn.branch),
        saidAt: new Date(timeOf(turn)).toISOString(),
        files: index === 0 ? filesOf(turn, cwd) : [],
        details: { role: turn.role, act: turn.act, continues: index > 0 || undefined },
      }),
    ),
  );
}
