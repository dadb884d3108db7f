import { LIMITS } from '../../core/limits';
import { type Ingested, readTranscript } from '../../core/transcripts';
import { captureTurns } from '../../memory/capture';
import { bodyText, scopeOf } from '../request';
import { defineRoute, type Route } from './route';

export const memoryRoutes: Route[] = [
  defineRoute({
    method: 'POST',
    path: '/projects/:project/transcripts',
    summary: 'Store a transcript, sent as JSON lines. Each turn is stored once.',
    lines: true,
    async handle(context): Promise<Ingested> {
      const { turns, badLines } = readTranscript(await bodyText(context.req.raw, LIMITS.uploadBytes));
      return { turns: turns.length, stored: await captureTurns(await scopeOf(context), turns), badLines };
    },
  }),
];
