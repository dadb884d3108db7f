import type { AskCodebase } from '../codebase/ask';
import { countTokens } from '../core/budget';
import { asSheafError } from '../core/errors';
import { LIMITS } from '../core/limits';
import type { Memory } from '../core/memory';
import type { ProjectMemory } from '../memory';
import type { Recalled } from '../memory/recall/recall';
import type { Reach } from '../platform/postgres';
import { type CodeRequest, type FoundCode, NO_CODE } from '../queries/context';
import type { Leads } from '../queries/context/rank';
import type { StartingFile } from '../queries/context/starting-files';
import { packCode, placesText, type ShownSpan } from './code-text';
import { findLeads, tiedCode } from './leads';

type TaskRequest = Omit<CodeRequest, 'leads'>;

/** What is known for a task. `text` and `memories` are the memory half. */
export interface TaskContext extends Recalled {
  /** The files to start from, best first. */
  start: StartingFile[];
  /** The source that `code` shows. */
  spans: ShownSpan[];
  /** From 0 to 1: how sure it is that the task is about this code, and about the first files. */
  confidence: number;
  /** The code half, as it is read. */
  code: string;
  /** Which half is the answer, and is read first. */
  lead: 'code' | 'memory';
}

export interface Sources {
  reach: Reach;
  codebase: AskCodebase;
  memory: Pick<ProjectMemory, 'recall'>;
  /** Lines that will stand before the answer, and count against its budget. */
  notices: Set<string>;
}

/** What a reader is given with the answer, or already has. */
export interface Briefing {
  text: string;
  memories: string[];
}

/** A project's code and memory together, as the tools see them. */
export interface ProjectContext {
  gather(request: TaskRequest, briefing: Briefing): Promise<TaskContext>;
  findLeads(task: string): Promise<Leads>;
}

/** The most of the budget that the places keep from memory, and that memory takes from the source for a change. */
const PLACES_SHARE = { past: 0.2, other: 0.3 };
const MEMORY_SHARE = { minimal: 1, standard: 0.35, full: 0.25 };
/** A note or two always fit. */
const LEAST_MEMORY_TOKENS = 400;
/** Beside an answer from memory, source is shown only with this confidence. */
const SURE = 0.5;
const FILES_AT_HAND = 3;
const QUESTION = /^\W*(what|which|how|where|is|are|do|does|should)\b|\?\s*$/i;
const ASKS_MEMORY =
  /^\W*(why|who|when|did|was|were|have we|had)\b|\b(did (we|i|you)|(we|i|you) (decided?|agreed?|chose|said|discussed|tried)|decisions?|remember|remind|last (time|week|session)|yesterday|earlier|left off|so far)\b/i;

/** The code does not depend on Postgres, so its half of the answer is still given. */
function withoutMemory(error: unknown): Recalled {
  if (asSheafError(error)?.code !== 'unavailable') throw error;
  return {
    text: 'Memory is missing from this answer: its database is unavailable. `sheaf doctor` says why.',
    memories: [],
    degraded: true,
  };
}

/** A project may have no code, and then nothing is said of it. */
async function askForCode({ codebase, notices }: Sources, request: CodeRequest): Promise<FoundCode> {
  const earlier = new Set(notices);
  const code = await codebase('findCode', request).catch((error: unknown) => {
    if (asSheafError(error)?.code === 'not_found') return NO_CODE;
    throw error;
  });
  // How fresh the snapshot is matters only to an answer that draws on it.
  if (code.files.length === 0) for (const notice of notices) if (!earlier.has(notice)) notices.delete(notice);
  return code;
}

/** A commit helps with a change only if it touched the code at hand. */
function isStrayCommit({ kind, files }: Memory, code: FoundCode): boolean {
  return kind === 'commit' && !code.files.slice(0, FILES_AT_HAND).some(({ path }) => files.includes(path));
}

function tokensOf(parts: string[]): number {
  return countTokens(parts.map((text) => text && `${text}\n`).join(''));
}

/** Memory and code for a task, in one budget. A question that memory answers leaves the code only its places. */
async function gatherContext(
  sources: Sources,
  request: TaskRequest,
  briefing: Briefing,
): Promise<TaskContext> {
  const { codebase, memory, notices } = sources;
  const { task, budget, detail } = request;
  const leads = await findLeads(sources.reach, task);
  let code = await askForCode(sources, { ...request, leads });

  const opening = task.slice(0, LIMITS.queryCharacters);
  const [subject = ''] = opening.split('\n', 1);
  const isAboutPast = ASKS_MEMORY.test(subject);
  const isForMemory = code.spans.length === 0 || isAboutPast || QUESTION.test(subject);
  const places = placesText(code, budget * (isAboutPast ? PLACES_SHARE.past : PLACES_SHARE.other));
  const free = budget - tokensOf([...notices, briefing.text, places]);
  const share = Math.max(LEAST_MEMORY_TOKENS, Math.floor(budget * MEMORY_SHARE[detail]));
  const formerNames = code.files.length > 0 ? await codebase('findFormerNames', { text: opening }) : [];
  const recalled = await memory
    .recall({
      query: [opening, ...formerNames].join(' '),
      seen: briefing.memories,
      skip: isForMemory ? undefined : (each) => isStrayCommit(each, code),
      budget: isForMemory ? free : Math.min(free, share),
    })
    .catch(withoutMemory);

  const tied = tiedCode(recalled.memories);
  const isNews = tied.some(({ path }) => path !== code.files[0]?.path);
  if (isNews && code.files.length > 0)
    code = await askForCode(sources, { ...request, leads: { ...leads, tied } });
  const text = [briefing.text, recalled.text].filter(Boolean).join('\n');
  const told = new Set([...briefing.memories, ...recalled.memories.map(({ id }) => id)]);
  const decisions = code.decisions.filter(({ id }) => !told.has(id)).map(({ line }) => line);
  // Some commit matches almost any question about code, so one answers only a question about the past.
  const isAnswered = isForMemory && recalled.memories.some(({ kind }) => isAboutPast || kind !== 'commit');
  const lead = isAnswered || recalled.degraded ? 'memory' : 'code';
  const shown = isAnswered && code.confidence < SURE ? { ...code, spans: [], surroundings: [] } : code;
  const packed = packCode(shown, decisions, budget - tokensOf([...notices, text]));
  const { files: start, confidence } = code;
  return { ...recalled, text, start, spans: packed.spans, confidence, code: packed.text, lead };
}

export function contextOf(sources: Sources): ProjectContext {
  return {
    gather: (request, briefing) => gatherContext(sources, request, briefing),
    findLeads: (task) => findLeads(sources.reach, task),
  };
}
