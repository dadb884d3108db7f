import * as z from 'zod';
import { LIMITS } from '../../core/limits';
import { addDocument, listDocuments } from '../../memory/documents/documents';
import { tieDocument } from '../../memory/ties/documents';
import { withdrawDocument } from '../../service/forgetting';
import { spaceObject } from '../../space/object';
import { placeRequest } from '../request';
import { defineRoute, type Route } from './route';

export const documentRoutes: Route[] = [
  defineRoute({
    method: 'POST',
    path: '/projects/:project/documents',
    summary: 'Add a text, Markdown or source document. It replaces the one with its name.',
    body: z.object({
      name: z.string().trim().min(1).max(LIMITS.documentNameCharacters),
      text: z.string().max(LIMITS.documentCharacters),
      fileHash: z.string().max(64).optional().describe('For a file of the repo: the hash in its facts'),
    }),
    limit: LIMITS.uploadBytes,
    async handle(context, { fileHash, ...document }) {
      const scope = await placeRequest(context);
      await spaceObject(scope.env, scope.space).addProject(scope.project);
      const added = await addDocument(scope, { ...document, isFile: Boolean(fileHash) });
      const isNewText = added.outcome === 'added' || added.outcome === 'replaced';
      if (isNewText || (fileHash && added.outcome === 'unchanged'))
        await tieDocument(scope, added.name, fileHash);
      return added;
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/projects/:project/documents',
    summary: "List the project's documents.",
    handle: async (context) => ({ documents: await listDocuments(await placeRequest(context)) }),
  }),
  defineRoute({
    method: 'DELETE',
    path: '/projects/:project/documents/:name',
    summary: 'Remove a document and its chunks. Its name is percent-encoded.',
    handle: async (context) => withdrawDocument(await placeRequest(context), context.req.param('name') ?? ''),
  }),
];
