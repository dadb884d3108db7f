import * as z from 'zod';
import type { MemoryKind } from './memory';
import { Mode } from './proxy';
import { BranchName } from './sync';

const MOST_PRICES = 100;
const Dollars = z.number().min(0).max(100_000);

/** Dollars for a million tokens. */
export const Price = z.strictObject({
  input: Dollars,
  output: Dollars,
  cacheRead: Dollars.optional(),
  cacheWrite: Dollars.optional(),
  cacheWriteHour: Dollars.optional(),
});
export type Price = z.infer<typeof Price>;

/** What can be set for a project. A request sends only the keys that it changes. */
export const SettingsChange = z
  .strictObject({
    proxyMode: Mode.nullable().describe("The proxy's mode for requests that name none. Null is `memory`."),
    co2GramsPer1000Tokens: z.number().min(0).max(1000).describe("The factor of the ledger's CO₂ estimate"),
    priceModel: z
      .string()
      .trim()
      .min(1)
      .max(200)
      .nullable()
      .describe(
        "The model at whose input price the ledger's estimates are valued. Null takes the one most used through the proxy.",
      ),
    prices: z
      .record(z.string().min(1).max(200), Price)
      .refine((prices) => Object.keys(prices).length <= MOST_PRICES, `Give at most ${MOST_PRICES} prices`)
      .nullable()
      .describe(
        'Dollars for a million tokens, by model, in place of list prices. It replaces all that were given.',
      ),
    sharePassages: z.boolean().describe("Whether teammates can recall each other's verbatim passages"),
    shareSummaries: z
      .boolean()
      .describe("Whether teammates can recall the summaries of each other's sessions"),
    storeSource: z.boolean().describe('Whether a sync uploads committed text, for people with no link'),
    defaultBranch: BranchName.nullable().describe(
      "What people with no checkout get. Null is the remote's default.",
    ),
  })
  .partial();

export type SettingsChange = z.infer<typeof SettingsChange>;
export type ProjectSettings = Required<SettingsChange>;

export const DEFAULT_SETTINGS: ProjectSettings = {
  proxyMode: null,
  co2GramsPer1000Tokens: 0.4,
  priceModel: null,
  prices: null,
  sharePassages: false,
  shareSummaries: false,
  storeSource: false,
  defaultBranch: null,
};

/** The kinds of teammates' words that a project shares. A summary is as private as the passages that it is made from. */
export function sharedKinds({ sharePassages, shareSummaries }: ProjectSettings): MemoryKind[] {
  if (sharePassages) return ['passage', 'summary'];
  return shareSummaries ? ['summary'] : [];
}
