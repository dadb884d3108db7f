import * as z from 'zod';

/** What the proxy does to a conversation. */
export const Mode = z.enum(['memory', 'window', 'off']);
export type Mode = z.infer<typeof Mode>;

/** One thing that the proxy or a hook put into a session. */
export const Inserted = z.object({
  at: z.number().describe('Milliseconds since 1970'),
  turn: z.number().describe("The user turn's place in its thread, from 1. 0 for what a hook put in."),
  agent: z.string().describe("A subagent's id. Empty in the main thread."),
  kind: z.enum(['memory', 'document', 'summary', 'briefing']).describe('A `summary` stands for folded turns'),
  tokens: z.number(),
  memories: z.array(z.string()),
  text: z.string().describe("Its memories as they are now, or a document's name. Empty for a `summary`."),
});
export type Inserted = z.infer<typeof Inserted>;
