import { Counters, type LedgerReport, type Line, type LineReport, type Lines } from '../core/ledger';
import type { Reach } from '../platform/postgres';
import type { DayTotals } from '../project/book';
import { projectObject } from '../project/object';
import { findRates } from './prices';

interface Factors {
  co2: number;
  /** The dollars that an estimated token is worth. */
  rate?: number;
}

function sumOf(rows: DayTotals[]): Counters {
  const sum = Counters.parse({});
  for (const name of Object.keys(sum) as (keyof Counters)[]) {
    for (const row of rows) sum[name] += row[name];
  }
  return sum;
}

function lineOf(line: Line, rows: DayTotals[], { co2, rate }: Factors): LineReport {
  const sum = sumOf(rows.filter((row) => row.line === line));
  const savedTokens = sum.baseline - sum.actual - sum.summariser;
  const measuredUsd = sum.requests > sum.unpricedRequests ? sum.savedUsd : undefined;
  const estimatedUsd = rate === undefined ? undefined : (sum.baseline - sum.actual) * rate;
  const grossUsd = line === 'proxy' ? measuredUsd : estimatedUsd;
  return {
    ...sum,
    basis: line === 'proxy' ? 'measured' : 'estimated',
    savedTokens,
    savedUsd: grossUsd === undefined ? null : grossUsd - sum.summariserUsd,
    savedCo2Grams: (savedTokens * co2) / 1000,
  };
}

function linesOf(rows: DayTotals[], factors: Factors): Lines {
  return {
    proxy: lineOf('proxy', rows, factors),
    memory: lineOf('memory', rows, factors),
    code: lineOf('code', rows, factors),
  };
}

/** The model that took the most of the proxied tokens. */
function mainModelOf(rows: DayTotals[]): string | undefined {
  const byModel = Map.groupBy(
    rows.filter(({ model }) => model),
    ({ model }) => model,
  );
  return [...byModel].sort(([, left], [, right]) => sumOf(right).actual - sumOf(left).actual)[0]?.[0];
}

/** The ledger of one of the caller's sessions, or of the whole project. `since` is its first day. */
export async function ledgerReport(
  { env, space, project, person }: Reach,
  session?: string,
  since = '',
): Promise<LedgerReport> {
  const object = projectObject(env, space, project);
  const [allRows, settings] = await Promise.all([
    object.ledgerTotals(session === undefined ? undefined : { space, project, person, session }),
    object.settings(),
  ]);
  const rows = allRows.filter(({ day }) => day >= since);
  const model = settings.priceModel ?? mainModelOf(allRows);
  const rates = model ? await findRates(settings.prices, model) : undefined;
  const factors = { co2: settings.co2GramsPer1000Tokens, rate: rates?.input };
  return {
    ...linesOf(rows, factors),
    co2GramsPer1000Tokens: factors.co2,
    pricedAs: model && rates ? (rates.like ?? model) : null,
    days: [...Map.groupBy(rows, ({ day }) => day)].map(([day, totals]) => ({
      day,
      ...linesOf(totals, factors),
    })),
  };
}
