import * as z from 'zod';

/** What the proxy does to a conversation. */
export const Mode = z.enum(['memory', 'window', 'off']);
export type Mode = z.infer<typeof Mode>;

/** One thing that the proxy put into a session. */
export const Inserted = z.object({
  at: z.number().describe('Milliseconds since 1970'),
  turn: z.number().describe("The user turn's place in its thread, from 1"),
  agent: z.string().describe("A subagent's id. Empty in the main thread."),
  kind: z.enum(['memory', 'document', 'summary']),
  tokens: z.number(),
  memories: z.array(z.string()),
  text: z.string().describe('What was inserted. For a document, its name.'),
});
export type Inserted = z.infer<typeof Inserted>;
