import { codebaseOf } from '../codebase/ask';
import { asSheafError } from '../core/errors';
import { digest } from '../core/hash';
import { PROMPT_CODE_TOKENS, type PromptCode } from '../core/sessions';
import type { Reach } from '../platform/postgres';
import { type FoundCode, NO_CODE, type SourceSpan } from '../queries/context';
import { packCode } from './code-text';
import { findLeads } from './leads';
import { speaksOf, subjectOf } from './prompt-subject';

/** docs/figures.md says what this was chosen on. */
const LEAST_CONFIDENCE = 0.3;
/** Hosts cut what a hook adds at 10,000 characters, and memory comes on top of this. */
const MOST_CHARACTERS = 7500;
const HEADING =
  'Sheaf looked up this prompt in the checkout. Use this source without reading it again, or ignore it if it is not what is meant.';

interface Finding {
  code: FoundCode;
  /** One for each of its spans. */
  keys: string[];
  notices: string[];
}

/** By its text, so that a span is known again after lines above it have moved, and is new once it has changed. */
async function keyOf({ path, lines }: SourceSpan): Promise<string> {
  return (await digest(path, ...lines)).slice(0, 12);
}

function isConfident({ confidence, files, spans }: FoundCode, subject: string[]): boolean {
  const best = spans.filter(({ path }) => path === files[0]?.path);
  const text = best.flatMap(({ path, symbol, lines }) => [path, symbol?.name ?? '', ...lines]).join('\n');
  return confidence >= LEAST_CONFIDENCE && speaksOf(text, subject);
}

/** The code for a prompt, if it is clearly about this code, without the spans whose keys are in `shown`. */
export async function findPromptCode(
  reach: Reach,
  prompt: string,
  shown: string[],
): Promise<Finding | undefined> {
  const subject = subjectOf(prompt);
  if (subject.length === 0) return undefined;
  const notices = new Set<string>();
  const leads = await findLeads(reach, prompt);
  const request = { task: prompt, detail: 'standard', budget: PROMPT_CODE_TOKENS, leads } as const;
  const found = await codebaseOf(reach, notices)('findCode', request).catch((error: unknown) => {
    if (asSheafError(error)?.code === 'not_found') return NO_CODE;
    throw error;
  });
  if (!isConfident(found, subject)) return undefined;
  const keys = await Promise.all(found.spans.map(keyOf));
  const isNew = (_: unknown, at: number): boolean => !shown.includes(keys[at] ?? '');
  // The session has the best span already, and lesser ones are not worth their tokens.
  if (shown.includes(keys[0] ?? '')) return undefined;
  return {
    code: { ...found, spans: found.spans.filter(isNew) },
    keys: keys.filter(isNew),
    notices: [...notices],
  };
}

/** What the hook adds. `told` are the memories that the session has, whose decisions are not repeated. */
export function packPromptCode({ code, keys, notices }: Finding, told: string[]): PromptCode | undefined {
  const decisions = code.decisions.filter(({ id }) => !told.includes(id));
  const lines = decisions.map(({ line }) => line);
  let packed = packCode(code, lines, PROMPT_CODE_TOKENS);
  for (let budget = PROMPT_CODE_TOKENS; packed.text.length > MOST_CHARACTERS; ) {
    budget = Math.floor(budget * 0.9);
    packed = packCode(code, lines, budget);
  }
  const { text, spans } = packed;
  if (spans.length === 0) return undefined;
  const isShown = (span: SourceSpan | undefined): boolean =>
    spans.some(({ path, start, end }) => path === span?.path && start <= span.end && span.start <= end);
  return {
    text: ['<sheaf-code>', HEADING, ...notices, text, '</sheaf-code>'].join('\n'),
    keys: keys.filter((_, at) => isShown(code.spans[at])),
    spans: spans.map(({ path, start, end }) => ({ path, start, end })),
    memories: decisions.filter(({ line }) => text.includes(line)).map(({ id }) => id),
  };
}
