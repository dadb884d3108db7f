import { clip, countTokens, fits, largestFitting } from '../../core/budget';
import { redact } from '../../core/redact';
import type { Turn } from '../../core/transcripts/format';
import { piecesOf } from '../../core/transcripts/pieces';
import { spokenText } from '../../core/transcripts/spoken';
import type { CallOptions } from '../../models/call';
import { type ModelSetting, modelSetting } from '../../models/settings';
import type { Env } from '../../platform/env';
import { extractSummary } from './extractive';
import { askModel, type Spend } from './model';

const WORKERS_AI_SUMMARISER = 'workers-ai/@cf/meta/llama-3.3-70b-instruct-fp8-fast';

/** Tokens of turns in one step of a chain. Ollama's default window is 4,096, and it cuts a prompt silently. */
const STEP_TOKENS = { ollama: 2500, other: 12_000 };

interface Summary {
  text: string;
  /** One entry for each call to a model. Extraction costs nothing. */
  spend: Spend[];
}

interface SummaryOptions extends CallOptions {
  /** Hears of each call as it returns, so that a chain that fails half way is still accounted for. */
  onSpend?(spend: Spend): unknown;
}

/**
 * The server's summariser. Nothing means extraction. Throws for a wrong setting.
 * No local model is offered, because one small enough for a laptop is slow and drops the decisions.
 */
export function summariserOf(env: Env): ModelSetting | undefined {
  if (env.SHEAF_SUMMARY_MODEL?.trim() === 'extractive') return undefined;
  return modelSetting(env, 'SUMMARY', env.AI ? WORKERS_AI_SUMMARISER : 'none');
}

function stepsOf(turns: Turn[], limit: number): Turn[][] {
  const steps: Turn[][] = [];
  let room = 0;
  for (const turn of turns) {
    for (const text of fits(turn.text, limit) ? [turn.text] : piecesOf(turn.text)) {
      const tokens = countTokens(text) + 4;
      if (tokens > room) {
        steps.push([]);
        room = limit;
      }
      steps.at(-1)?.push({ ...turn, text });
      room -= tokens;
    }
  }
  return steps;
}

/** Cuts at the end of a line where it can. */
function shortened(text: string, budget: number): string {
  const lines = text.split('\n');
  const count = largestFitting(lines.length, (kept) => fits(lines.slice(0, kept).join('\n'), budget));
  return count > 1 ? lines.slice(0, count).join('\n') : clip(text, budget);
}

/**
 * One summary, within `budget` tokens, of `previous` and the `turns` that came after it. Many turns go to a
 * model in a chain, each step carrying the last. Throws a ModelError when the model fails.
 */
export async function summarise(
  { env }: { env: Env },
  turns: Turn[],
  previous: string,
  budget: number,
  { onSpend, ...options }: SummaryOptions = {},
): Promise<Summary> {
  const said = turns.filter(({ text }) => text).map((turn) => ({ ...turn, text: redact(turn.text) }));
  const setting = summariserOf(env);
  if (!setting) return { text: extractSummary(said, previous, budget), spend: [] };

  const summary: Summary = { text: previous, spend: [] };
  for (const step of stepsOf(said, STEP_TOKENS[setting.name.startsWith('ollama/') ? 'ollama' : 'other'])) {
    const answer = await askModel(env, setting, { turns: step, previous: summary.text, budget }, options);
    summary.spend.push(answer.spend);
    await onSpend?.(answer.spend);
    // A model that refuses, or spends its limit on thinking, must not erase what the chain has carried.
    const text = redact(spokenText(answer.text));
    summary.text = text ? shortened(text, budget) : extractSummary(step, summary.text, budget);
  }
  return summary;
}
