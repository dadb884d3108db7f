import { request, type Server } from './connection';
import type { ProjectClient } from './project';

/** What `/healthz` says. Something other than Sheaf may answer there, and then all but the status is absent. */
interface Liveness {
  status: number;
  service?: string;
  version?: string;
  error?: { message: string };
}

/** Needs no token, and does not touch the database. */
export async function fetchLiveness(url: string, signal: AbortSignal): Promise<Liveness> {
  const response = await fetch(`${url}/healthz`, { signal });
  const body = (await response.json().catch(() => ({}))) as Partial<Liveness>;
  return { ...body, status: response.status };
}

/** Throws unless the server takes the token and its database answers. */
export function fetchHealth(server: Server, signal?: AbortSignal): Promise<{ version: string }> {
  return request(server, 'GET', '/health', { signal });
}

/** Makes one short call to the summary model, if there is one. */
export function checkSummaryModel(
  project: ProjectClient,
  signal: AbortSignal,
): Promise<{ model: string | null }> {
  return project.request('POST', '/summariser/check', { signal });
}
