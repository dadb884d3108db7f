import * as z from 'zod';
import { codebaseOf } from '../../codebase/ask';
import { RECORD_KINDS } from '../../core/graph-records';
import { LIMITS } from '../../core/limits';
import { Glob } from '../../tools/tool';
import { placeRequest } from '../request';
import { defineRoute, type Route } from './route';

const PageRequest = z.object({
  kinds: z.array(z.enum(RECORD_KINDS)).default([...RECORD_KINDS]),
  glob: Glob,
  cursor: z
    .string()
    .max(LIMITS.queryCharacters)
    .regex(/^\d+ /, 'Give the cursor of the last page, or none for the first')
    .optional(),
});

export const graphRoutes: Route[] = [
  defineRoute({
    method: 'POST',
    path: '/projects/:project/graph',
    summary:
      'A page of the nodes and edges of the checkout at X-Sheaf-Cwd. Send its `cursor` to get the next.',
    needs: 'read',
    body: PageRequest,
    handle: async (context, request) =>
      codebaseOf(await placeRequest(context), new Set())('graphPage', request),
  }),
];
