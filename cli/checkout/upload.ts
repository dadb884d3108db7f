import type { ProjectClient } from '../client/project';
import type { Parsed } from '../parse/job';
import type { ParsePool } from '../parse/pool';
import type { FileState } from './state';

/** Small enough that the server stores one upload while the next is parsed. */
const UPLOAD_CHARACTERS = 400_000;

export type Progress = (done: number, total: number) => void;

export interface Supply {
  root: string;
  project: ProjectClient;
  pool: ParsePool;
  /** Parse even what the project already holds. */
  rebuild?: boolean;
  /** The content of files that are not the working tree's. */
  contents?: Map<string, Buffer>;
  onProgress?: Progress;
}

/** Gathers lines into uploads, and sends one while the next fills. */
class Uploader {
  readonly #project: ProjectClient;
  #lines: string[] = [];
  #characters = 0;
  #sending: Promise<void> = Promise.resolve();

  constructor(project: ProjectClient) {
    this.#project = project;
  }

  /** Waits only if the server falls behind. */
  async add(lines: string[]): Promise<void> {
    for (const line of lines) {
      this.#lines.push(line);
      this.#characters += line.length;
    }
    if (this.#characters < UPLOAD_CHARACTERS) return;
    const earlier = this.#sending;
    this.#send();
    await earlier;
  }

  async finish(): Promise<void> {
    if (this.#lines.length > 0) this.#send();
    await this.#sending;
  }

  #send(): void {
    const lines = this.#lines;
    this.#lines = [];
    this.#characters = 0;
    this.#sending = this.#sending.then(() => this.#project.addFacts(lines));
    // A failure is thrown to the next caller that waits for this upload.
    this.#sending.catch(() => {});
  }
}

/**
 * Makes sure that the project holds the facts of `files`, and returns how many were parsed. A file that
 * has changed or gone since it was scanned is corrected in `files`.
 */
export async function supplyFacts(files: Map<string, FileState>, supply: Supply): Promise<number> {
  const keys = [...new Set(Array.from(files.values(), ({ key }) => key))];
  if (keys.length === 0) return 0;
  const holdings = supply.rebuild ? { missing: keys, skipped: [] } : await supply.project.holdings(keys);
  const missing = new Set(holdings.missing);
  const reasons = new Map<string, string | undefined>(holdings.skipped);
  let parsed = 0;

  const record = ({ path, key, skipped }: Parsed): void => {
    const file = files.get(path);
    if (!file || !key) return void files.delete(path);
    if (key !== file.key) files.set(path, { ...file, key, stamp: '' });
    missing.delete(key);
    reasons.set(key, skipped);
    parsed += 1;
  };
  // One file stands for all of equal content. If it changes meanwhile, the next round takes another.
  for (let round = oneOfEach(files, missing); round.length > 0; round = oneOfEach(files, missing)) {
    const total = parsed + round.length;
    const jobs = round.map(([path, { size }]) => ({
      root: supply.root,
      path,
      size,
      bytes: supply.contents?.get(path),
    }));
    const uploader = new Uploader(supply.project);
    await supply.pool.parse(jobs, (results) => {
      for (const result of results) record(result);
      supply.onProgress?.(parsed, total);
      return uploader.add(results.map(({ line }) => line).filter(Boolean));
    });
    await uploader.finish();
  }
  for (const [path, file] of files) files.set(path, { ...file, skipped: reasons.get(file.key) });
  return parsed;
}

function oneOfEach(files: Map<string, FileState>, keys: Set<string>): [string, FileState][] {
  const wanted = new Set(keys);
  return [...files].filter(([, { key }]) => wanted.delete(key));
}
