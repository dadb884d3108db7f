import * as z from 'zod';
import type { Env } from '../platform/env';
import { type CallOptions, callModel, ModelError } from './call';
import { embeddingModel, type ModelSetting, modelSetting } from './settings';

/**
 * Texts per call. Workers AI's Qwen takes 32. OpenAI takes 2,048 or 300,000 tokens, but Ollama and LiteLLM
 * share its dialect and may be slow. The local model keeps its calls short, to let queries in between.
 */
const BATCH = { 'workers-ai': 32, openai: 64, local: 32 };

/** Within the 8,192 tokens that hosted embedders take, even at two tokens a character. */
const LONGEST_TEXT = 4000;

const Vector = z.array(z.number()).min(1).max(16_000);
const WorkersAiAnswer = z.object({ data: z.array(Vector) }).transform(({ data }) => data);
const OpenAiAnswer = z
  .object({ data: z.array(z.object({ embedding: Vector, index: z.number().default(0) })) })
  .transform(({ data }) =>
    data.toSorted((left, right) => left.index - right.index).map((item) => item.embedding),
  );

export interface Embedder {
  setting: ModelSetting;
  batch: number;
  /** One vector of length 1 for each text. */
  embed(texts: string[], purpose: 'query' | 'memory', options?: CallOptions): Promise<number[][]>;
}

function normalised(vector: number[]): number[] {
  const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0)) || 1;
  return vector.map((value) => value / length);
}

function bodyOf({ api, model }: ModelSetting, texts: string[], purpose: string): object {
  if (api === 'local') return { model, input: texts, purpose };
  if (api === 'openai') return { model, input: texts, encoding_format: 'float' };
  return purpose === 'query' && model.includes('qwen3') ? { queries: texts } : { text: texts };
}

/** The server's embedder, if it has one. Throws for a wrong setting. */
export function embedderOf(env: Env): Embedder | undefined {
  const setting = modelSetting(env, 'EMBEDDING', embeddingModel(env));
  if (!setting) return;
  if (setting.api === 'anthropic') throw new ModelError(setting, 'Anthropic has no embedding models', 404);
  return {
    setting,
    batch: BATCH[setting.api],
    async embed(texts, purpose, options) {
      const inputs = texts.map((text) => text.slice(0, LONGEST_TEXT).toWellFormed());
      const answer = await callModel(env, setting, '/embeddings', bodyOf(setting, inputs, purpose), options);
      const { data } = (setting.api === 'workers-ai' ? WorkersAiAnswer : OpenAiAnswer).safeParse(answer);
      if (data?.length !== texts.length)
        throw new ModelError(setting, 'it gave no vector for each text', 502);
      return data.map(normalised);
    },
  };
}
