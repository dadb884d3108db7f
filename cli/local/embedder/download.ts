import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { messageOf } from '../../../worker/core/errors';
import { homePath } from '../../home/home';

type OnProgress = (received: number, total: number) => void;

/** The weights to use, the first that a model has. */
export const WEIGHTS = ['onnx/model_quantized.onnx', 'onnx/model.onnx'];
const TOKENIZER = ['tokenizer.json', 'tokenizer_config.json'];

/** The default model is pinned, so that every machine gets the same vectors from the same name. */
const PINNED: Record<string, { revision: string; sha256: Record<string, string> }> = {
  'Xenova/all-MiniLM-L6-v2': {
    revision: '751bff37182d3f1213fa05d7196b954e230abad9',
    sha256: {
      'onnx/model_quantized.onnx': 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
      'tokenizer.json': 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
      'tokenizer_config.json': '9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3',
    },
  },
};

const SILENCE_MS = 30_000;

/** Where a model's files are kept, laid out as in its Hugging Face repo. */
export function modelFolder(model: string): string {
  if (!/^\w[\w.-]*\/\w[\w.-]*$/.test(model)) throw new Error(`${model} is not of the form owner/name`);
  return join(resolve(process.env.SHEAF_MODELS || homePath('models')), model);
}

export function isDownloaded(model: string): boolean {
  const has = (file: string): boolean => existsSync(join(modelFolder(model), file));
  return TOKENIZER.every(has) && WEIGHTS.some(has);
}

/** Returns false when the model has no such file. A file appears whole or not at all. */
async function downloadFile(model: string, file: string, onProgress?: OnProgress): Promise<boolean> {
  const path = join(modelFolder(model), file);
  if (existsSync(path)) return true;
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const url = `${hub}/${model}/resolve/${PINNED[model]?.revision ?? 'main'}/${file}`;
  const controller = new AbortController();
  const silence = setTimeout(() => controller.abort(new Error('it stopped answering')), SILENCE_MS);
  const draft = `${path}.${process.pid}`;
  try {
    const response = await fetch(url, { signal: controller.signal });
    if (response.status === 404) return false;
    if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
    await mkdir(dirname(path), { recursive: true });
    const output = await open(draft, 'w');
    const hash = createHash('sha256');
    let received = 0;
    try {
      for await (const bytes of response.body) {
        silence.refresh();
        hash.update(bytes);
        await output.appendFile(bytes);
        received += bytes.length;
        onProgress?.(received, Math.max(received, Number(response.headers.get('content-length'))));
      }
    } finally {
      await output.close();
    }
    const expected = PINNED[model]?.sha256[file];
    if (expected && hash.digest('hex') !== expected) throw new Error('its checksum is wrong');
    await rename(draft, path);
    return true;
  } catch (error) {
    throw new Error(`can't get ${file} from ${hub}: ${messageOf((error as Error).cause ?? error)}`);
  } finally {
    clearTimeout(silence);
    await rm(draft, { force: true });
  }
}

/** Fetches what the model's folder lacks from Hugging Face. Progress is that of the weights. */
export async function downloadModel(model: string, onProgress: OnProgress): Promise<void> {
  for (const file of TOKENIZER) {
    if (!(await downloadFile(model, file))) throw new Error(`${model} has no ${file}`);
  }
  for (const file of WEIGHTS) {
    if (await downloadFile(model, file, onProgress)) return;
  }
  throw new Error(`${model} has no ONNX weights`);
}
