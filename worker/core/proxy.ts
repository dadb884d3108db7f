import * as z from 'zod';

/** What the proxy does to a conversation. */
export const Mode = z.enum(['memory', 'window', 'off']);
export type Mode = z.infer<typeof Mode>;

/** Which words of a memory were sent, as offsets into its text. */
export interface SentPart {
  spans: { start: number; end: number }[];
  /** Whether its record also had words that it lacks, as a briefing has from turns that are not yet summarised. */
  hasOtherWords: boolean;
}

export const InsertedRecord = z.object({
  id: z.string(),
  source: z.string(),
  text: z.string().describe('Those of its words that were sent'),
  extent: z
    .enum(['whole', 'part', 'reworded', 'unknown', 'gone'])
    .describe('`reworded` went with other words, which are not kept. `unknown` is from a hook of 0.1.0.'),
});
export type InsertedRecord = z.infer<typeof InsertedRecord>;

/** The newest insertions from before a time. */
export interface InsertionPage {
  before: number;
  limit: number;
}

/** One thing that the proxy or a hook put into a session. */
export const Inserted = z.object({
  at: z.number().describe('Milliseconds since 1970'),
  turn: z.number().describe("The user turn's place in its thread, from 1. 0 for what a hook put in."),
  agent: z.string().describe("A subagent's id. Empty in the main thread."),
  kind: z.enum(['memory', 'document', 'summary', 'briefing']).describe('A `summary` stands for folded turns'),
  tokens: z.number(),
  memories: z.array(z.string()),
  records: z.array(InsertedRecord).optional().describe('One for each of `memories`'),
  text: z.string().describe("What was sent of its memories, or a document's name. Empty for a `summary`."),
});
export type Inserted = z.infer<typeof Inserted>;
