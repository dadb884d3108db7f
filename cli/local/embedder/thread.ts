import { parentPort, workerData } from 'node:worker_threads';
import { loadModel, type Purpose } from './model';

const embed = await loadModel(workerData);

// A failure ends the thread, which fails the text in hand. The next text gets a new thread.
parentPort?.on('message', async ({ text, purpose }: { text: string; purpose: Purpose }) => {
  parentPort?.postMessage(await embed(text, purpose));
});
