import type { Briefing, SessionEntry, SessionEvent } from '../../worker/core/sessions';
import type { Ingested } from '../../worker/core/transcripts';
import type { ProjectClient } from './project';

/** Which session a request is for. */
export interface Origin {
  session?: string;
  cwd?: string;
}

/** Headers carry only ASCII. */
function headersOf({ session, cwd }: Origin): Record<string, string> {
  return {
    ...(session && { 'x-sheaf-session': encodeURIComponent(session.toWellFormed()) }),
    ...(cwd && { 'x-sheaf-cwd': encodeURIComponent(cwd.toWellFormed()) }),
  };
}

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

/** What clearly bears on a prompt, other than the memories with the ids in `seen`. */
export function recallFor(
  project: ProjectClient,
  origin: Origin,
  prompt: string,
  seen: string[],
): Promise<Briefing> {
  return project.request('POST', '/recall', { json: { prompt, seen }, headers: headersOf(origin) });
}
