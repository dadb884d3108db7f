import { messageOf } from '../../../worker/core/errors';
import { type LocalModelState, MODEL_DOWNLOADING } from '../../../worker/core/memory';
import type { Service } from '../server/services';
import { downloadModel, isDownloaded, modelFolder } from './download';
import type { Purpose } from './model';
import { ModelRunner } from './runner';

/** So that an offline machine does not try the hub on every query. */
const RETRY_MS = 30_000;

/** A status that the Worker does not retry at once. */
const MODEL_BROKEN = 424;

/** One model: fetched on first use, then run. */
class LocalModel {
  readonly #name: string;
  readonly runner: ModelRunner;
  #state: LocalModelState = { ready: false };
  #triedAt = 0;

  constructor(name: string, idleMs: number) {
    this.#name = name;
    this.runner = new ModelRunner(modelFolder(name), idleMs);
  }

  /** Looks at the folder each time, because its files may be put there by hand. */
  get state(): LocalModelState {
    if (!this.#state.ready && isDownloaded(this.#name)) this.#state = { ready: true };
    return this.#state;
  }

  download(): void {
    if (this.#state.download || Date.now() - this.#triedAt < RETRY_MS) return;
    console.error(`Downloading the embedding model ${this.#name}. Until it is here, search is by keyword.`);
    this.#state = { ready: false, download: { received: 0, total: 0 } };
    downloadModel(this.#name, (received, total) => {
      this.#state = { ready: false, download: { received, total } };
    }).catch((error: unknown) => {
      const failure = `The embedding model is missing (${messageOf(error)}). Check the network, or copy its files to ${modelFolder(this.#name)}.`;
      console.error(failure);
      this.#triedAt = Date.now();
      this.#state = { ready: false, failure };
    });
  }
}

const failed = (status: number, message: string): Awaited<ReturnType<Service>> => ({
  status,
  json: { error: { message } },
});

/** Answers the Worker's EMBEDDER binding as OpenAI's embeddings route does. Without `input`, it gives the model's state. */
export function localEmbedder(idleMs: number): { answer: Service; close(): Promise<void> } {
  const models = new Map<string, LocalModel>();
  return {
    async answer(body) {
      const request: { model: string; input?: string[]; purpose: Purpose } = JSON.parse(body);
      try {
        const model = models.get(request.model) ?? new LocalModel(request.model, idleMs);
        models.set(request.model, model);
        if (!request.input) return { status: 200, json: model.state };
        if (!model.state.ready) {
          model.download();
          const { failure } = model.state;
          return failure
            ? failed(MODEL_BROKEN, failure)
            : failed(MODEL_DOWNLOADING, 'it is being downloaded');
        }
        const vectors = await Promise.all(
          request.input.map((text) => model.runner.embed(text, request.purpose)),
        );
        return {
          status: 200,
          json: { data: vectors.map((vector, index) => ({ index, embedding: [...vector] })) },
        };
      } catch (error) {
        return failed(MODEL_BROKEN, messageOf(error));
      }
    },
    async close() {
      for (const model of models.values()) await model.runner.close();
    },
  };
}
