import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Tokenizer } from '@huggingface/tokenizers';
import { env, InferenceSession, Tensor } from 'onnxruntime-web';
import { packageFile } from '../../system/package-files';
import { WEIGHTS } from './download';

export type Purpose = 'query' | 'memory';
type Embed = (text: string, purpose: Purpose) => Promise<Float32Array>;

/** What the default model was trained on. Time grows faster than length. */
const MOST_TOKENS = 256;

/** How a family of models is meant to be used, from their model cards. The others take the mean of the tokens. */
const FAMILIES: { name: RegExp; firstToken?: boolean; query?: string; memory?: string }[] = [
  { name: /\be5-/i, query: 'query: ', memory: 'passage: ' },
  {
    name: /\bbge-|arctic-embed/i,
    firstToken: true,
    query: 'Represent this sentence for searching relevant passages: ',
  },
];

function meanOf(states: Float32Array, width: number, count: number): Float32Array {
  const mean = new Float32Array(width);
  for (let at = 0; at < width * count; at += 1) {
    mean[at % width] = (mean[at % width] ?? 0) + (states[at] ?? 0) / count;
  }
  return mean;
}

/** Loads a sentence encoder. It blocks, so it belongs on a thread. */
export async function loadModel(folder: string): Promise<Embed> {
  env.wasm.numThreads = 1;
  env.wasm.wasmPaths = `${pathToFileURL(packageFile('dist/onnx')).href}/`;
  env.logLevel = 'error';
  const read = (file: string): object => JSON.parse(readFileSync(join(folder, file), 'utf8'));
  const tokenizer = new Tokenizer(read('tokenizer.json'), read('tokenizer_config.json'));
  const weights = WEIGHTS.map((file) => join(folder, file)).find(existsSync) ?? '';
  const session = await InferenceSession.create(readFileSync(weights));
  const family = FAMILIES.find(({ name }) => name.test(basename(folder)));

  // One text a run: padding would waste time, and in a quantised model a text's vector would depend on its batch.
  return async (text, purpose) => {
    const { ids } = tokenizer.encode((family?.[purpose] ?? '') + text);
    // The closing token stays.
    ids.splice(MOST_TOKENS - 1, Math.max(0, ids.length - MOST_TOKENS));
    const feeds = session.inputNames.map((name) => {
      const values = name === 'input_ids' ? ids : ids.map(() => Number(name === 'attention_mask'));
      return [name, new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length])];
    });
    const [output] = Object.values(await session.run(Object.fromEntries(feeds)));
    if (!output) throw new Error('the model has no output');
    const isPooled = output.dims.length === 2 || family?.firstToken;
    return meanOf(output.data as Float32Array, output.dims.at(-1) ?? 0, isPooled ? 1 : ids.length);
  };
}
