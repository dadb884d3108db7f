import type { Line } from '../core/ledger';
import type { ProjectSettings } from '../core/project-settings';
import type { Spend } from '../memory/summaries/model';
import { logFailure } from '../platform/log';
import type { Reach } from '../platform/postgres';
import type { Entry } from '../project/book';
import { projectObject } from '../project/object';
import { findRates } from './prices';

/** Never throws: a ledger that can't be written must not fail the work that it records. */
export async function enter(
  { env, space, project, person, session }: Reach,
  entries: Entry[],
): Promise<void> {
  if (entries.length === 0) return;
  try {
    await projectObject(env, space, project).addToLedger({ space, project, person, session }, entries);
  } catch (error) {
    logFailure('ledger.write', error);
  }
}

/** The prices that a project gave. Like `enter`, it never throws. */
export async function fetchPrices({ env, space, project }: Reach): Promise<ProjectSettings['prices']> {
  try {
    return (await projectObject(env, space, project).settings()).prices;
  } catch (error) {
    logFailure('ledger.prices', error);
    return null;
  }
}

/** The summariser's spend, to set against `line`: `proxy` for a fold, `memory` for a session's summary. */
export async function spendEntry(reach: Reach, line: Line, { model, input, output }: Spend): Promise<Entry> {
  const rates = await findRates(await fetchPrices(reach), model, input);
  const summariserUsd = rates ? input * rates.input + output * rates.output : 0;
  return { line, summariser: input + output, summariserUsd, estimatedPrices: rates?.like ? 1 : 0 };
}

export async function recordSummarySpend(reach: Reach, spend: Spend): Promise<void> {
  await enter(reach, [await spendEntry(reach, 'memory', spend)]);
}
