import type { Identity } from '../access/scope';
import { digest } from '../core/hash';
import { LIMITS } from '../core/limits';
import type { NewMemory } from '../core/memory';
import { redact } from '../core/redact';
import { relativeTo } from '../core/transcripts/edits';
import type { Turn } from '../core/transcripts/format';
import type { KeyedTurn } from '../core/transcripts/keys';
import { piecesOf } from '../core/transcripts/pieces';
import type { Part } from '../session/turn-log';

const MOST_FILES = 200;

/** When a turn was said. A time that is missing, unreadable or in the future counts as now. */
function timeOf({ timestamp = '' }: Turn): number {
  const time = Date.parse(timestamp);
  return time > 0 ? Math.min(time, Date.now()) : Date.now();
}

function label(text: string | undefined): string | null {
  return text ? redact(text).replace(/\s+/g, ' ').slice(0, LIMITS.nameCharacters).toWellFormed() : null;
}

function filesOf({ files = [] }: Turn, cwd: string | undefined): string[] {
  const named = files.slice(0, MOST_FILES).flatMap((file) => label(relativeTo(cwd, file)) ?? []);
  return [...new Set(named)];
}

/** A redacted turn as the passages to store. Their ids hold no session, because a fork repeats its parent's. */
export function passagesOf({ person, session, cwd }: Identity, turn: KeyedTurn): Promise<NewMemory[]> {
  return Promise.all(
    piecesOf(turn.text).map(
      async (text, index): Promise<NewMemory> => ({
        id: await digest('passage', person, turn.key, String(index)),
        kind: 'passage',
        text,
        speaker: label(turn.name) ?? turn.role,
        session,
        branch: label(turn.branch),
        saidAt: new Date(timeOf(turn)).toISOString(),
        files: index === 0 ? filesOf(turn, cwd) : [],
        details: { role: turn.role, continues: index > 0 || undefined },
      }),
    ),
  );
}

/** What a session knows of itself after more turns, of which `added` were new. A new turn resumes it. */
export function grownBy(before: Part | undefined, identity: Identity, turns: Turn[], added: number): Part {
  const times = added > 0 || !before ? turns.map(timeOf) : [];
  const edited = turns.flatMap((turn) => filesOf(turn, identity.cwd)).reverse();
  return {
    id: identity.session,
    project: identity.project,
    cwd: identity.cwd ?? before?.cwd ?? null,
    branch: label(turns.findLast(({ branch }) => branch)?.branch) ?? before?.branch ?? null,
    startedAt: times.reduce((least, time) => Math.min(least, time), before?.startedAt ?? Infinity),
    activeAt: times.reduce((most, time) => Math.max(most, time), before?.activeAt ?? 0),
    endedAt: added > 0 ? null : (before?.endedAt ?? null),
    turns: (before?.turns ?? 0) + added,
    files: [...new Set([...edited, ...(before?.files ?? [])])].slice(0, MOST_FILES),
  };
}
