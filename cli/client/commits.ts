import type { Commit } from '../../worker/core/commits';
import type { ProjectClient } from './project';

export async function hasTeammates(project: ProjectClient): Promise<boolean> {
  return (await project.request<{ isTeam: boolean }>('GET', '/commits/audience')).isTeam;
}

export async function findMissingCommits(project: ProjectClient, hashes: string[]): Promise<string[]> {
  return (await project.request<{ hashes: string[] }>('POST', '/commits/missing', { json: { hashes } }))
    .hashes;
}

export async function addCommits(project: ProjectClient, commits: Commit[]): Promise<void> {
  await project.request('POST', '/commits', { json: { commits } });
}

export async function retractCommits(project: ProjectClient, hashes: string[]): Promise<void> {
  await project.request('POST', '/commits/retract', { json: { hashes } });
}
