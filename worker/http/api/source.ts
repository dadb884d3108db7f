import { LIMITS } from '../../core/limits';
import { BranchMove, CommitUpload, TextSizes, Texts } from '../../core/stored-source';
import { defineRoute, type Route } from './route';
import { findCodebase } from './sync';

export const sourceRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/projects/:project/source',
    summary: 'Show the branches, commits and bytes of stored source.',
    handle: async (context) => (await findCodebase(context)).source(),
  }),
  defineRoute({
    method: 'GET',
    path: '/projects/:project/size',
    needs: 'admin',
    summary: "Count the rows and bytes of a project's facts, snapshots and stored source.",
    handle: async (context) => (await findCodebase(context)).size(),
  }),
  defineRoute({
    method: 'POST',
    path: '/projects/:project/source/missing',
    needs: 'sync',
    summary: 'Of the given texts, those that the project lacks. Refuses if they would not fit.',
    body: TextSizes,
    limit: LIMITS.uploadBytes,
    handle: async (context, { texts }) => ({
      missing: await (await findCodebase(context)).missingTexts(texts),
    }),
  }),
  defineRoute({
    method: 'POST',
    path: '/projects/:project/source/texts',
    needs: 'sync',
    summary: 'Upload redacted texts.',
    body: Texts,
    limit: LIMITS.uploadBytes,
    handle: async (context, { texts }) => (await findCodebase(context)).addTexts(texts),
  }),
  defineRoute({
    method: 'POST',
    path: '/projects/:project/source/commits',
    needs: 'sync',
    summary: 'Store a commit whose facts and texts are up.',
    body: CommitUpload,
    limit: LIMITS.uploadBytes,
    handle: async (context, commit) => (await findCodebase(context)).addCommit(commit),
  }),
  defineRoute({
    method: 'POST',
    path: '/projects/:project/source/branches',
    needs: 'sync',
    summary: 'Move a branch to a stored commit, unless the sender is behind.',
    body: BranchMove,
    handle: async (context, move) => (await findCodebase(context)).moveBranch(move),
  }),
];
