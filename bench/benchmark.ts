/** Where a benchmark finds its inputs. */
export interface Inputs {
  /** A scratch copy of a pinned repo at its commit, which the benchmark may change. */
  repo(name: string): string;
  /** A scratch copy of any repo, which reaches no commit after this one. */
  repoAt(name: string, github: string, commit: string): string;
  /** The large repo given as `--large`. Throws when there is none. */
  large(): string;
  /** The command of an earlier build, to compare with: `--earlier`. */
  earlier?: string;
  /** Django 5.2's source distribution, given as `--django`. Throws when there is none. */
  django(): string;
  /** A path in the data folder. Throws when no `--data` was given. */
  data(...segments: string[]): string;
  /** How long a benchmark of endurance runs: `--minutes`. */
  minutes: number;
}

export interface Benchmark {
  name: string;
  summary: string;
  /** It takes so long that it runs only when it is named. */
  isLong?: boolean;
  /** Prints its figures as Markdown tables. */
  run(inputs: Inputs): Promise<void>;
}

export function printTable(header: string[], rows: (string | number)[][]): void {
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`${lines.join('\n')}\n`);
}

export function median(values: number[]): number {
  return values.toSorted((left, right) => left - right)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** The milliseconds that `work` takes. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
