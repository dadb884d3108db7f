import * as z from 'zod';
import { codebaseOf } from '../../codebase/ask';
import { validate } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { placeRequest } from '../request';
import { defineRoute, type Route } from './route';

const Path = z.string().max(LIMITS.pathCharacters);
const FolderQuery = z.object({
  folder: Path.default('').describe('With its final slash. Default: the root.'),
});
const SymbolQuery = z.object({
  target: Path.min(1).describe('name, Class.name, file#name, file:line or file'),
});

export const codeRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/projects/:project/folders',
    summary: "A folder's parts, and how they depend on each other.",
    query: FolderQuery,
    handle: async (context) =>
      codebaseOf(await placeRequest(context), new Set())(
        'folders',
        validate(FolderQuery, context.req.query(), 'query'),
      ),
  }),
  defineRoute({
    method: 'GET',
    path: '/projects/:project/symbol',
    summary: 'A symbol with its callers, callees, tests and decisions.',
    query: SymbolQuery,
    handle: async (context) =>
      codebaseOf(await placeRequest(context), new Set())(
        'profile',
        validate(SymbolQuery, context.req.query(), 'query'),
      ),
  }),
];
