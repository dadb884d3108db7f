import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { extractFacts } from '../../cli/parse/extract';
import type { Definition } from '../../worker/core/facts';

/** A file too large for an agent to read whole without thinking twice. */
const LARGE_FILE_TOKENS = 3000;

interface Site {
  file: string;
  line: number;
}

/** A function, with the calls of it that the language's own compiler found. */
export interface Sample extends Site {
  name: string;
  /** `caller` is the name of the definition that holds the call. */
  calls: (Site & { caller?: string })[];
  /** Its lines from the name on, trimmed and without the blank ones. */
  body: string[];
  range: string;
  isInLargeFile: boolean;
}

export function o200k(text: string): number {
  return countTokens(text, { disallowedSpecial: new Set() });
}

function shuffled<Item>(items: Item[], seed: number): Item[] {
  let state = seed;
  const keyed = items.map((item) => {
    state = (state * 48_271) % 0x7fffffff;
    return { item, key: state };
  });
  return keyed.sort((left, right) => left.key - right.key).map(({ item }) => item);
}

async function definitionsIn(root: string, file: string): Promise<Definition[]> {
  return (await extractFacts(file, readFileSync(join(root, file), 'utf8'))).definitions;
}

/** The functions of a repo in a fixed random order. Overloaded ones are left out: they have no one body. */
export async function* samplesOf(root: string, callsFile: string): AsyncGenerator<Sample> {
  const targets = new Map<string, Site & { name: string; calls: Site[] }>();
  for (const row of readFileSync(callsFile, 'utf8').trim().split('\n')) {
    const { file, line, name, defs }: Site & { name: string; defs: Site[] } = JSON.parse(row);
    const [target] = defs;
    if (!target || defs.length > 1) continue;
    const entry = targets.get(`${target.file}:${target.line}`) ?? { ...target, name, calls: [] };
    entry.calls.push({ file, line });
    targets.set(`${target.file}:${target.line}`, entry);
  }
  for (const target of shuffled([...targets.values()], 20_261)) {
    const { file, line, name } = target;
    const own = (await definitionsIn(root, file)).find((found) => found.line === line && found.name === name);
    if (own?.kind !== 'function' && own?.kind !== 'method') continue;
    const calls: Sample['calls'] = [];
    for (const call of target.calls) {
      const around = (await definitionsIn(root, call.file)).filter(
        ({ start, end }) => start <= call.line && call.line <= end,
      );
      calls.push({ ...call, caller: around.at(-1)?.name });
    }
    const source = readFileSync(join(root, file), 'utf8');
    const body = source
      .split('\n')
      .slice(line - 1, own.end)
      .map((text) => text.trim())
      .filter(Boolean);
    yield {
      ...target,
      calls,
      body,
      range: `${own.start}-${own.end}`,
      isInLargeFile: o200k(source) > LARGE_FILE_TOKENS,
    };
  }
}
