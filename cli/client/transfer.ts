import type { ExportPage, ExportRecord } from '../../worker/core/transfer';
import { request, type Server } from './connection';

/** A project on a server. Only the owner may name a space. The default is the token's own space. */
export interface Destination {
  space?: string;
  project: string;
}

function pathOf({ space, project }: Destination): string {
  return `${space ? `/spaces/${encodeURIComponent(space)}` : ''}/projects/${encodeURIComponent(project)}`;
}

export async function listProjects(server: Server): Promise<string[]> {
  return (await request<{ projects: string[] }>(server, 'GET', '/projects')).projects;
}

/** Every project of every space. Only the owner may ask. */
export async function listEverything(server: Server): Promise<Destination[]> {
  const { spaces } = await request<{ spaces: { space: string; projects: string[] }[] }>(
    server,
    'GET',
    '/spaces',
  );
  return spaces.flatMap(({ space, projects }) => projects.map((project) => ({ space, project })));
}

/** Removes a project from every store. A large one takes several requests. */
export async function deleteProject(server: Server, project: string): Promise<void> {
  let done = false;
  while (!done) ({ done } = await request<{ done: boolean }>(server, 'DELETE', pathOf({ project })));
}

/** All of a project that the token may read, or with its space named, all that it has. */
export async function* exportRecords(server: Server, from: Destination): AsyncGenerator<ExportRecord> {
  let cursor: string | undefined = '';
  while (cursor !== undefined) {
    const path = `${pathOf(from)}/export?${new URLSearchParams({ cursor })}`;
    const page: ExportPage = await request(server, 'GET', path);
    yield* page.records;
    cursor = page.next;
  }
}

/** Returns how many of the records were new. */
export async function importRecords(
  server: Server,
  to: Destination,
  records: ExportRecord[],
): Promise<number> {
  const json = { records };
  return (await request<{ stored: number }>(server, 'POST', `${pathOf(to)}/import`, { json })).stored;
}
