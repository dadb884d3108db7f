import { waitUntil } from 'cloudflare:workers';
import { countTokens } from '../core/budget';
import type { Line, Source } from '../core/ledger';
import { logFailure } from '../log';
import { projectObject } from '../objects';
import type { Scope } from '../scope';
import type { Entry } from './book';
import { ratesOf } from './prices';

/** What one call to a summary model used. */
export interface Spend {
  model: string;
  input: number;
  output: number;
}

/** Never throws: a ledger that can't be written must not fail the work that it records. */
export async function enter(
  { env, space, project, person, session = '' }: Scope,
  entries: Entry[],
): Promise<void> {
  if (entries.length === 0) return;
  try {
    await projectObject(env, space, project).addToLedger({ person, session }, entries);
  } catch (error) {
    logFailure('ledger.write', error);
  }
}

/** The summariser's spend, to set against `line`: `proxy` for a fold, `memory` for a session's summary. */
export async function spendEntry(line: Line, { model, input, output }: Spend): Promise<Entry> {
  const rates = await ratesOf(model, input);
  const summariserUsd = rates ? input * rates.input + output * rates.output : 0;
  return { line, summariser: input + output, summariserUsd };
}

export async function recordSummarySpend(scope: Scope, spend: Spend): Promise<void> {
  await enter(scope, [await spendEntry('memory', spend)]);
}

/** What one tool call's reply stands for. Gathering it costs the call nothing. */
export class Credits {
  readonly #sources = new Map<Line, Source[]>();
  #recalled = '';

  /** Says that the reply answers from these files, which the agent would otherwise have read. */
  code(files: Source[]): void {
    this.#add('code', files);
  }

  /** Says that `text`, a part of the reply, was recalled from these sessions or documents. */
  memory(text: string, sources: Source[]): void {
    this.#recalled += text;
    this.#add('memory', sources);
  }

  /** Enters the reply in the ledger, without making the caller wait. */
  settle(scope: Scope, reply: string): void {
    if (this.#sources.size === 0) return;
    const total = countTokens(reply);
    const isMixed = this.#sources.size > 1;
    const recalled = isMixed ? Math.min(countTokens(this.#recalled), total) : total;
    const entries = [...this.#sources].map(([line, sources]): Entry => {
      const actual = line === 'code' && isMixed ? total - recalled : recalled;
      return { line, sources, requests: 1, actual };
    });
    waitUntil(enter(scope, entries));
  }

  #add(line: Line, sources: Source[]): void {
    this.#sources.set(line, [...(this.#sources.get(line) ?? []), ...sources]);
  }
}
