import * as z from 'zod';
import { keyringObject } from '../../access/object';
import type { Scope } from '../../access/scope';
import { Commit, CommitHashes } from '../../core/commits';
import { LIMITS } from '../../core/limits';
import { findMissingCommits, retractCommits, storeCommits } from '../../memory/commits/store';
import { placeRequest } from '../request';
import { defineRoute, type Route } from './route';

async function hasTeammates({ env, space, project, person }: Scope): Promise<boolean> {
  return (await keyringObject(env).tokens()).some(
    (token) =>
      token.space === space &&
      token.person !== person &&
      token.role !== 'proxy' &&
      (token.projects?.includes(project) ?? true),
  );
}

export const commitRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/projects/:project/commits/audience',
    summary: 'Say whether anybody else holds a token that reads the commits of this project.',
    needs: 'write',
    returns: z.object({ isTeam: z.boolean() }),
    handle: async (context) => ({ isTeam: await hasTeammates(await placeRequest(context)) }),
  }),
  defineRoute({
    method: 'POST',
    path: '/projects/:project/commits/missing',
    summary: 'Say which of these commits memory lacks.',
    body: CommitHashes,
    returns: CommitHashes,
    handle: async (context, { hashes }) => ({
      hashes: await findMissingCommits(await placeRequest(context), hashes),
    }),
  }),
  defineRoute({
    method: 'POST',
    path: '/projects/:project/commits',
    summary: 'Store commits as memory. A rebased commit replaces its earlier copy.',
    body: z.object({ commits: z.array(Commit).max(LIMITS.commitsPerUpload) }),
    limit: LIMITS.uploadBytes,
    handle: async (context, { commits }) => storeCommits(await placeRequest(context), commits),
  }),
  defineRoute({
    method: 'POST',
    path: '/projects/:project/commits/retract',
    summary: 'Remove commits that history no longer has. A clone that still has them sends them again.',
    body: CommitHashes,
    handle: async (context, { hashes }) => retractCommits(await placeRequest(context), hashes),
  }),
];
