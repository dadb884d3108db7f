import type {
  BranchMove,
  CommitUpload,
  SourceStatus,
  TextSizes,
  Texts,
} from '../../worker/core/stored-source';
import type { ProjectClient } from './project';

export function fetchSourceStatus(project: ProjectClient): Promise<SourceStatus> {
  return project.request('GET', '/source');
}

export async function findMissingTexts(project: ProjectClient, texts: TextSizes): Promise<string[]> {
  return (await project.request<{ missing: string[] }>('POST', '/source/missing', { json: { texts } }))
    .missing;
}

export async function addTexts(project: ProjectClient, texts: Texts): Promise<void> {
  await project.request('POST', '/source/texts', { json: { texts } });
}

export async function addSourceCommit(project: ProjectClient, commit: CommitUpload): Promise<void> {
  await project.request('POST', '/source/commits', { json: commit });
}

export async function moveBranch(project: ProjectClient, move: BranchMove): Promise<boolean> {
  return (await project.request<{ moved: boolean }>('POST', '/source/branches', { json: move })).moved;
}
