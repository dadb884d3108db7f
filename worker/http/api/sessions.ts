import type { Context } from 'hono';
import * as z from 'zod';
import { resolveSessionScope } from '../../access/scope';
import { clip } from '../../core/budget';
import { SheafError, validate } from '../../core/errors';
import { digest } from '../../core/hash';
import { holderOf, identityOf } from '../../core/identity';
import { LIMITS } from '../../core/limits';
import { shortId } from '../../core/memory';
import { SessionId } from '../../core/names';
import { redact } from '../../core/redact';
import { type Briefing, type ListedSession, SessionEvent } from '../../core/sessions';
import { type Ingested, readTranscript, requireKnownFormat } from '../../core/transcripts';
import type { ReadingState, Turn } from '../../core/transcripts/format';
import { Credits } from '../../ledger/credits';
import { writeBriefing } from '../../memory/recall/briefing';
import { currentSummaries, firstPrompts, sessionPassages } from '../../memory/store/read';
import { bodyText } from '../../platform/body';
import { logFailure } from '../../platform/log';
import { projectObject } from '../../project/object';
import { noteHookInsertion } from '../../service/insertions';
import { markBriefed } from '../../session/controls';
import { sessionObject } from '../../session/object';
import { type App, hintsOf, placeRequest } from '../request';
import { defineRoute, type Route } from './route';

const TURNS_PER_CALL = 2000;
const TITLE_TOKENS = 24;

const CaptureQuery = z.object({
  event: SessionEvent.default('stop').describe('`compact` summarises the session, and `end` closes it too'),
  wait: z
    .stringbool()
    .default(true)
    .describe('`false` answers once the turns are safe, before they can be recalled'),
});

const ListQuery = z.object({
  id: SessionId.optional(),
  before: z.coerce.number().optional().describe('For the next page, the last `activeAt` of this one'),
  limit: z.coerce.number().int().min(1).max(200).default(200),
});

const PageSize = z.coerce.number().int().min(1).max(1000).default(200);
const PassageQuery = z.object({
  after: z.coerce
    .number()
    .pipe(z.int32())
    .default(0)
    .describe('For the next page, the last `position` of this one'),
  limit: PageSize,
});
const EndUserQuery = z.object({ offset: z.coerce.number().int().min(0).default(0), limit: PageSize });

/** Turns by session: the one sent, else the one that each names, else one made from how they begin. */
async function bySession(turns: Turn[], sent: string | undefined): Promise<Map<string, Turn[]>> {
  if (sent) return new Map([[sent, turns]]);
  const unnamed = (await digest(turns[0]?.key ?? '', turns[0]?.timestamp ?? '')).slice(0, 12);
  const named = (turn: Turn): string | undefined => SessionId.safeParse(redact(turn.session ?? '')).data;
  const groups = Map.groupBy(turns, (turn) => named(turn) ?? `transcript-${unnamed}`);
  if (groups.size <= LIMITS.sessionsPerUpload) return groups;
  throw new SheafError(
    'too_large',
    `This transcript holds over ${LIMITS.sessionsPerUpload} sessions, the limit for one request. Send it in parts.`,
  );
}

async function capture(context: Context<App>): Promise<Ingested> {
  const { event, wait } = validate(CaptureQuery, context.req.query(), 'query');
  const state: ReadingState = {};
  const { turns, ...counts } = await readTranscript(
    await bodyText(context.req.raw, LIMITS.uploadBytes),
    state,
  );
  requireKnownFormat(counts, 'this transcript');
  const hints = hintsOf(context);
  const result: Ingested = {
    turns: turns.filter(({ text }) => text).length,
    stored: 0,
    badLines: counts.badLines,
  };
  for (const [session, own] of await bySession(turns, hints.session)) {
    const cwd = hints.cwd ?? state.cwd?.slice(0, LIMITS.pathCharacters);
    const scope = await resolveSessionScope(context.env, context.get('caller'), { ...hints, session, cwd });
    const object = sessionObject(scope.env, scope.space, holderOf(scope), scope.session);
    for (let start = 0; start === 0 || start < own.length; start += TURNS_PER_CALL) {
      const part = own.slice(start, start + TURNS_PER_CALL);
      const recording = {
        source: 'hook',
        event: start + TURNS_PER_CALL < own.length ? 'stop' : event,
      } as const;
      const stored = await (wait
        ? object.recordAndWait(identityOf(scope), part, recording)
        : object.record(identityOf(scope), part, recording));
      if (typeof stored === 'number') result.stored += stored;
      else result.queued = true;
    }
  }
  return result;
}

async function listSessions(context: Context<App>): Promise<{ sessions: ListedSession[] }> {
  const scope = await placeRequest(context);
  const { env, space, project } = scope;
  const entries = await projectObject(env, space, project).sessions(
    holderOf(scope),
    validate(ListQuery, context.req.query(), 'query'),
  );
  const ids = entries.map(({ id }) => id);
  const reading = Promise.all([currentSummaries(scope, ids), firstPrompts(scope, ids)]);
  const [summaries, prompts] =
    (await reading.catch((error) => logFailure('sessions.summaries', error))) ?? [];
  return {
    sessions: entries.map((entry) => {
      const found = summaries?.find(({ session }) => session === entry.id);
      const prompt = prompts?.get(entry.id)?.replace(/\s+/g, ' ');
      return {
        ...entry,
        title: prompt ? clip(prompt, TITLE_TOKENS) : null,
        summary: found ? { id: shortId(found.id), text: found.text } : null,
      };
    }),
  };
}

export const sessionRoutes: Route[] = [
  defineRoute({
    method: 'POST',
    path: '/projects/:project/transcripts',
    summary:
      'Store a Claude Code, Codex, Cursor or plain transcript, sent as JSON lines. Each turn is stored once.',
    query: CaptureQuery,
    lines: true,
    handle: capture,
  }),
  defineRoute({
    method: 'GET',
    path: '/projects/:project/sessions',
    summary: 'List your sessions in a project with their summaries, the most recently active first.',
    query: ListQuery,
    handle: listSessions,
  }),
  defineRoute({
    method: 'GET',
    path: '/projects/:project/sessions/:session/passages',
    summary: 'What was said in one of your sessions, in order.',
    query: PassageQuery,
    async handle(context) {
      const session = validate(SessionId, context.req.param('session'), 'session id');
      const page = validate(PassageQuery, context.req.query(), 'query');
      return { passages: await sessionPassages(await placeRequest(context), session, page) };
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/projects/:project/end-users',
    summary: 'List the end users of your own apps, the most recently active first.',
    query: EndUserQuery,
    async handle(context) {
      const { offset, limit } = validate(EndUserQuery, context.req.query(), 'query');
      const { env, space, project, person, user } = await placeRequest(context);
      return { users: user ? [] : await projectObject(env, space, project).endUsers(person, offset, limit) };
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/projects/:project/briefing',
    summary: 'What a session starts with, in at most 600 tokens: pinned notes, and where the work was left.',
    async handle(context): Promise<Briefing> {
      const scope = await placeRequest(context);
      const credits = new Credits(scope);
      const briefing = await credits.briefed(await writeBriefing(scope));
      credits.settle(briefing.text, false);
      if (scope.session) await markBriefed({ ...scope, session: scope.session });
      await noteHookInsertion(scope, 'briefing', briefing);
      return briefing;
    },
  }),
];
