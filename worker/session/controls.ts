import { requireOneSession, resolveProject, type SessionScope } from '../access/scope';
import { holderOf, identityOf } from '../core/identity';
import { shortId } from '../core/memory';
import type { Briefing } from '../core/sessions';
import type { Turn } from '../core/transcripts/format';
import type { Credits } from '../ledger/credits';
import { writeBriefing } from '../memory/recall/briefing';
import { currentSummaries } from '../memory/store/read';
import { CLOSING_NOTES } from '../memory/summaries/layout';
import { logFailure } from '../platform/log';
import { spaceObject } from '../space/object';
import { sessionObject } from './object';

/** Clients give up on a tool call after a minute. The alarm finishes what takes longer. */
const PATIENCE_MS = 25_000;

export interface Ended {
  session: string;
  summary?: { id: string; text: string };
  /** Set when the summary will be written later. */
  pending?: true;
}

export interface Switched {
  project: string;
  session: string;
  /** Nothing is stored under that name yet, so it may be a slip. */
  isNew: boolean;
}

/** The caller's session, as the tools see it. */
export interface SessionControls {
  end(notes?: string): Promise<Ended>;
  switchTo(project: string): Promise<Switched>;
  /** The briefing, for an MCP client that no hook has given it to. Otherwise, and ever after, nothing. */
  firstBriefing(budget: number): Promise<Briefing>;
}

async function end(scope: SessionScope, notes: string | undefined): Promise<Ended> {
  requireOneSession(scope);
  const { env, space, session } = scope;
  const turns: Turn[] = notes ? [{ role: 'assistant', name: CLOSING_NOTES, text: notes }] : [];
  const object = sessionObject(env, space, holderOf(scope), session);
  // Recorded by itself first, so that the reply never acknowledges what is not yet safe.
  await object.record(identityOf(scope), turns, { source: 'hook', event: 'end' });
  const written = object.recordAndWait(identityOf(scope), [], { event: 'compact' });
  if ((await Promise.race([written, scheduler.wait(PATIENCE_MS).then(() => null)])) === null) {
    return { session, pending: true };
  }
  const [summary] = await currentSummaries(scope, [session]);
  if (!summary) return { session };
  return { session, summary: { id: shortId(summary.id), text: summary.text } };
}

async function switchTo(scope: SessionScope, name: string): Promise<Switched> {
  const project = await resolveProject(scope.env, scope, name);
  requireOneSession(scope);
  const space = spaceObject(scope.env, scope.space);
  await space.changeSession(holderOf(scope), scope.session, { switchedTo: project });
  return { project, session: scope.session, isNew: !(await space.projects()).includes(project) };
}

export function markBriefed(scope: SessionScope): Promise<void> {
  return spaceObject(scope.env, scope.space).changeSession(holderOf(scope), scope.session, {
    isBriefed: true,
  });
}

async function firstBriefing(scope: SessionScope, budget: number): Promise<Briefing> {
  const nothing = { text: '', memories: [] };
  if (!scope.overMcp || scope.isBriefed || scope.candidates) return nothing;
  try {
    const briefing = await writeBriefing(scope, budget);
    await markBriefed(scope);
    return briefing;
  } catch (error) {
    logFailure('briefing', error);
    return nothing;
  }
}

export function controlsOf(scope: SessionScope, credits: Credits): SessionControls {
  return {
    end: (notes) => end(scope, notes),
    switchTo: (project) => switchTo(scope, project),
    firstBriefing: async (budget) => credits.briefed(await firstBriefing(scope, budget)),
  };
}
