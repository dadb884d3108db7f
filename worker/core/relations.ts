import * as z from 'zod';

/** What the `graph` tool can be asked about a symbol or file. */
export const RelationName = z.enum([
  'callers',
  'callees',
  'references',
  'imports',
  'dependents',
  'tests',
  'subtypes',
  'supertypes',
  'summary',
  'impact',
]);
export type RelationName = z.output<typeof RelationName>;
