import * as z from 'zod';
import { fitLines } from '../core/budget';
import { counted, grouped } from '../core/counts';
import { dollars, type LineReport } from '../core/ledger';
import type { Stats } from '../ledger/stats';
import { budgetOf, defineTool } from './tool';

const about = (estimatedPrices: number): string => (estimatedPrices > 0 ? 'about ' : '');

/** Folding a conversation can save tokens yet cost money, so each gets its own "saved" or "lost". */
function outcomeOf({ savedTokens, savedUsd, savedCo2Grams, estimatedPrices }: LineReport): string {
  const verb = (amount: number): string => (amount < 0 ? 'lost' : 'saved');
  const grams = Math.abs(savedCo2Grams).toLocaleString('en', { maximumFractionDigits: 2 });
  const tokens = `${verb(savedTokens)} ${counted(Math.abs(savedTokens), 'token')}, ${grams} g CO₂`;
  if (savedUsd === null) return tokens;
  const isAlike = savedUsd === 0 || verb(savedUsd) === verb(savedTokens);
  return `${tokens}, ${isAlike ? '' : `but ${verb(savedUsd)} `}${about(estimatedPrices)}${dollars(savedUsd)}`;
}

const spendOf = ({ summariser }: LineReport): string =>
  summariser > 0 ? `, summariser ${grouped(summariser)}` : '';
const isEmpty = ({ requests, summariser }: LineReport): boolean => requests + summariser === 0;

function proxyLines(line: LineReport): string[] {
  if (isEmpty(line)) return ['Proxy (measured): no requests'];
  const { requests, estimatedRequests, unpricedRequests, estimatedPrices } = line;
  const estimated =
    estimatedRequests > 0 ? `, ${grouped(estimatedRequests)} estimated (no usage reported)` : '';
  const facts = [
    requests > estimatedRequests &&
      `provider counted ${grouped(line.input)} in (cache: ${grouped(line.cacheRead)} read, ${grouped(line.cacheWrite)} written), ${grouped(line.output)} out`,
    requests > unpricedRequests && `paid ${about(estimatedPrices)}${dollars(line.paidUsd)}`,
    unpricedRequests > 0 && `no known price for ${counted(unpricedRequests, 'request')}`,
    estimatedPrices > 0 &&
      `price estimated from another version of the model for ${counted(estimatedPrices, 'call')} (give it with \`sheaf project settings --price\`)`,
  ];
  return [
    `Proxy (measured): ${outcomeOf(line)}`,
    `  ${counted(requests, 'request')}${estimated}: client sent ${grouped(line.baseline)}, forwarded ${grouped(line.actual)}${spendOf(line)}`,
    `  ${facts.filter(Boolean).join('; ')}`,
  ];
}

function estimateLines(name: string, line: LineReport, sources: string): string[] {
  if (isEmpty(line)) return [`${name} (estimated): no replies`];
  return [
    `${name} (estimated): ${outcomeOf(line)}`,
    `  ${counted(line.requests, 'reply', 'replies')} of ${grouped(line.actual)} stood for ${grouped(line.baseline)} in ${sources}${spendOf(line)}`,
  ];
}

function indexLines({ checkouts }: Stats): string[] {
  if (checkouts.length === 0) return ['Index: none. Run `sheaf up` in the repo.'];
  return checkouts.map(({ root, branch, files, linked, syncedAt }) => {
    const synced = new Date(syncedAt).toISOString().slice(0, 16).replace('T', ' ');
    const link = linked ? 'link open' : `link closed, synced ${synced} UTC`;
    return `Index: ${counted(files, 'file')} in ${root}${branch ? ` (${branch})` : ''}, ${link}`;
  });
}

export const stats = defineTool({
  name: 'stats',
  description: 'Tokens, money and CO₂ saved; state of the index and link.',
  input: z.object({
    scope: z.enum(['session', 'project']).default('project').meta({ title: 'Whose ledger to show' }),
    budget: budgetOf(600),
  }),
  readOnly: true,
  readsCode: false,
  command: { name: 'stats', words: [] },
  run: ({ scope }, context) => context.stats(scope),

  render(result, { budget }) {
    const { project, session, pricedAs } = result;
    const prices = pricedAs ? ` Estimates are priced as ${pricedAs} input.` : '';
    const lines = [
      session === null ? `Project ${project}` : `Session ${session} in ${project}`,
      ...proxyLines(result.proxy),
      ...estimateLines('Memory', result.memory, 'raw sessions and documents'),
      ...estimateLines('Code', result.code, 'files'),
      `CO₂ is an estimate, at ${result.co2GramsPer1000Tokens} g per 1,000 tokens.${prices}`,
      ...indexLines(result),
    ];
    return fitLines(lines, budget, (leftOut) => `… ${leftOut} more lines: stats with a larger budget`);
  },
});
