import { LIMITS } from '../../worker/core/limits';
import type { Briefing, PromptRecall, SessionEntry, SessionEvent } from '../../worker/core/sessions';
import type { Ingested } from '../../worker/core/transcripts';
import { request, type Server } from './connection';
import { headersOf, type Origin } from './origin';
import type { ProjectClient } from './project';

/** Turns of one session, as lines of the plain format. */
export interface Upload extends Origin {
  lines: string;
  event: SessionEvent;
}

export function uploadTurns(
  project: ProjectClient,
  upload: Upload,
  { wait = true, signal }: { wait?: boolean; signal?: AbortSignal } = {},
): Promise<Ingested> {
  const path = `/transcripts?event=${upload.event}&wait=${wait}`;
  return project.request('POST', path, { text: upload.lines, headers: headersOf(upload), signal });
}

export function fetchBriefing(
  project: ProjectClient,
  origin: Origin,
  signal?: AbortSignal,
): Promise<Briefing> {
  return project.request('GET', '/briefing', { headers: headersOf(origin), signal });
}

export async function findSession(project: ProjectClient, id: string): Promise<SessionEntry | undefined> {
  const path = `/sessions?id=${encodeURIComponent(id)}`;
  return (await project.request<{ sessions: SessionEntry[] }>('GET', path)).sessions[0];
}

/** What clearly bears on a prompt, other than the memories and the spans that the session was shown. */
export function fetchRecall(
  project: ProjectClient,
  origin: Origin,
  prompt: string,
  shown: { memories: string[]; spans: string[] },
): Promise<PromptRecall> {
  const json = {
    prompt: prompt.slice(0, LIMITS.queryCharacters),
    seen: shown.memories,
    code: { task: prompt.slice(0, LIMITS.taskCharacters), shown: shown.spans },
  };
  return project.request('POST', '/recall', { json, headers: headersOf(origin) });
}

/** The proxy passes a private session through, and stores nothing of it. */
export async function setPrivacy(server: Server, session: string, isPrivate: boolean): Promise<void> {
  await request(server, 'PUT', `/sessions/${encodeURIComponent(session)}/privacy`, { json: { isPrivate } });
}
