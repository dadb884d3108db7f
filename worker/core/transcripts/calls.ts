import { fieldsOf, stringOf, type TranscriptRecord, textsOf } from './format';

export interface ToolCall {
  id?: string;
  name: string;
  input: TranscriptRecord;
}

/** It is read for a status and for the user's words, and is never stored. */
export interface ToolResult {
  id?: string;
  output: string;
  /** Nothing in the formats that don't say. */
  isError?: boolean;
  exitCode?: number;
  /** The command, where the result names it. */
  command?: unknown;
}

export interface ToolUse {
  calls: ToolCall[];
  results: ToolResult[];
}

/** The fields of a JSON object, given as itself or as text. */
export function objectIn(value: unknown): TranscriptRecord {
  if (typeof value !== 'string') return fieldsOf(value);
  try {
    return value.startsWith('{') ? fieldsOf(JSON.parse(value)) : {};
  } catch {
    return {};
  }
}

/** Codex's `exec` tool takes a script, which calls the shell. */
const SCRIPTED = /\bexec_command\(\{\s*"?cmd"?:\s*("(?:[^"\\\n]|\\.){1,20000}")/g;

function callOf(item: TranscriptRecord): ToolCall {
  const { name, arguments: written } = 'function' in item ? { ...item, ...fieldsOf(item.function) } : item;
  const id = stringOf(item.call_id) ?? stringOf(item.id);
  if (item.type === 'local_shell_call') return { id, name: 'shell', input: fieldsOf(item.action) };
  const scripted = [...(stringOf(item.input) ?? '').matchAll(SCRIPTED)];
  if (name === 'exec' && scripted.length > 0) {
    const commands = scripted.flatMap(([, text]) => stringOf(objectIn(`{"cmd":${text}}`).cmd) ?? []);
    return { id, name: 'script', input: { command: commands.join('\n') } };
  }
  return { id, name: stringOf(name) ?? '', input: objectIn(item.input ?? written) };
}

function resultOf(item: TranscriptRecord): ToolResult {
  const content = item.output ?? item.content;
  return {
    id: stringOf(item.tool_use_id ?? item.call_id ?? item.tool_call_id),
    output: textsOf(Array.isArray(content) || typeof content === 'string' ? content : [content]).join('\n'),
    isError: item.type === 'tool_result' ? item.is_error === true : undefined,
  };
}

/** The tool calls and results in a message or an item of the Messages, Chat Completions or Responses format. */
export function toolUseIn(message: TranscriptRecord): ToolUse {
  const listed = (list: unknown): TranscriptRecord[] => (Array.isArray(list) ? list.map(fieldsOf) : []);
  const items = [message, ...listed(message.content)];
  const ofType = (type: RegExp): TranscriptRecord[] =>
    items.filter((item) => type.test(stringOf(item.type) ?? ''));
  return {
    calls: [
      ...ofType(/^(?:tool_use|(?:tool|function|custom_tool|local_shell)_call)$/),
      ...listed(message.tool_calls),
    ].map(callOf),
    results: (message.role === 'tool' ? [message] : ofType(/^tool[_-]result$|_call_output$/)).map(resultOf),
  };
}
