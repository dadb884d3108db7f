import type { AddedDocument, DocumentEntry } from '../../worker/core/memory';
import type { ProjectClient } from './project';

export function addDocument(
  project: ProjectClient,
  document: { name: string; text: string; fileHash?: string },
): Promise<AddedDocument> {
  return project.request('POST', '/documents', { json: document });
}

/** With no session, the pin goes to the caller's next turn through the proxy. */
export async function pinDocument(project: ProjectClient, name: string, session?: string): Promise<void> {
  await project.request('POST', '/pins', { json: { name, session } });
}

export async function listDocuments(project: ProjectClient): Promise<DocumentEntry[]> {
  return (await project.request<{ documents: DocumentEntry[] }>('GET', '/documents')).documents;
}

export async function removeDocument(project: ProjectClient, name: string): Promise<void> {
  await project.request('DELETE', `/documents/${encodeURIComponent(name)}`);
}
