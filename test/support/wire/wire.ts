// biome-ignore lint/suspicious/noExplicitAny: the mock reads whatever a client sends.
export type Json = any;

export interface ToolCall {
  name: string;
  input?: object;
  id?: string;
  /** Responses only. Codex names an MCP tool by the namespace `mcp__SERVER` and its bare name. */
  namespace?: string;
}

/** `input` is the whole prompt, cached parts included. */
export interface Usage {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

/** What the model says, with every default filled in. */
export interface Said {
  /** Differs for each response. */
  serial: number;
  text: string;
  thinking?: { text: string; signature: string };
  toolCalls: (ToolCall & { id: string })[];
  usage: Usage;
}

/** The provider's side of one wire format. */
export interface Wire {
  name: 'anthropic' | 'chat' | 'responses';
  path: string;
  /** The user's last text, and the outputs of the tools that have run since the model last spoke. */
  read(request: Json): { prompt: string; toolResults: string[] };
  whole(said: Said, request: Json): object;
  events(said: Said, request: Json): string[];
}

export function textIn(content: Json): string {
  if (!Array.isArray(content)) return typeof content === 'string' ? content : '';
  return content.flatMap((block) => block?.text ?? []).join('\n');
}

/** A text as the deltas of a stream. */
export function deltasOf(text: string): string[] {
  return text.match(/[\s\S]{1,16}/gu) ?? [];
}

export function namedEvent(event: { type: string }): string {
  return `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
}

export function after(items: Json[], isModels: (item: Json) => boolean): Json[] {
  return items.slice(items.findLastIndex(isModels) + 1);
}
