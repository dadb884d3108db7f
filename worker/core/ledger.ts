import * as z from 'zod';

/** The three lines of the ledger. The first is measured, the others are estimates, and none is added to another. */
const LINES = ['proxy', 'memory', 'code'] as const;
export type Line = (typeof LINES)[number];

const Amount = z.number().default(0);

/** What the ledger adds up. Amounts are tokens unless their name says otherwise. */
export const Counters = z.object({
  requests: Amount.describe('Proxied requests, or replies of tools'),
  estimatedRequests: Amount.describe('Proxied requests for which the provider reported no usage'),
  unpricedRequests: Amount.describe('Proxied requests to a model with no known price'),
  baseline: Amount.describe('What the client sent, or the raw sessions or files that replies stood for'),
  actual: Amount.describe('What was forwarded, or what the replies held'),
  summariser: Amount.describe('What the summariser read and wrote'),
  input: Amount.describe("The provider's count of the input, cached parts included"),
  cacheRead: Amount,
  cacheWrite: Amount,
  output: Amount,
  paidUsd: Amount.describe("The provider's bill for the proxied requests"),
  savedUsd: Amount.describe('What the same requests would have cost without Sheaf, less that bill'),
  summariserUsd: Amount,
  estimatedPrices: Amount.describe('Model calls that were priced like another version of their model'),
});
export type Counters = z.output<typeof Counters>;

/** One person's totals for a session, day, line and model. It is also the form that an export carries. */
export const LedgerRow = Counters.extend({
  person: z.string().max(200),
  session: z.string().max(200),
  day: z.iso.date(),
  line: z.enum(LINES),
  model: z.string().max(200),
});
export type LedgerRow = z.output<typeof LedgerRow>;

/** Something that a reply stands for: a file, a session or a document. */
export interface Source {
  key: string;
  tokens: number;
}

export const LineReport = Counters.omit({ savedUsd: true }).extend({
  basis: z.enum(['measured', 'estimated']),
  savedTokens: z.number().describe('baseline - actual - summariser. A loss is negative.'),
  savedUsd: z.number().nullable().describe('Net of the summariser. Null when no price is known.'),
  savedCo2Grams: z.number(),
});
export type LineReport = z.output<typeof LineReport>;

export const Lines = z.object({ proxy: LineReport, memory: LineReport, code: LineReport });
export type Lines = z.output<typeof Lines>;

export const LedgerReport = Lines.extend({
  co2GramsPer1000Tokens: z.number(),
  pricedAs: z.string().nullable().describe('The model at whose input price the estimates are valued'),
  days: z.array(Lines.extend({ day: z.iso.date() })).describe('By UTC day, oldest first'),
});
export type LedgerReport = z.output<typeof LedgerReport>;

/** The size of an amount, without its sign. A small one keeps its fractions of a cent. */
export function dollars(amount: number): string {
  const size = Math.abs(amount);
  return `$${size.toFixed(size >= 1 || size === 0 ? 2 : 4)}`;
}
