import { createInterface } from 'node:readline/promises';

/** Asks on the terminal, and keeps the question out of stdout. */
export async function ask(question: string): Promise<string> {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  return (await lines.question(question).finally(() => lines.close())).trim();
}
