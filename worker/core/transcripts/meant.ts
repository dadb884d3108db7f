import { actsOf, openCalls, USER_SHELL, unreportedCommands } from './acts';
import type { ToolResult } from './calls';
import { type ReadingState, type Turn, textsOf, type Utterance } from './format';
import { spokenText } from './spoken';

/** More of what hosts write in the user's name. Unlike `spokenText`, this list can grow without changing a key. */
const HOST_ELEMENT =
  /^<(heartbeat|tick|skill|hook_prompt|goal_context|codex_internal_context|recommended_plugins|collaboration_mode|(?:apps|skills|plugins)_instructions|in-app-browser-context|(?:agent|cross-session)-message|scheduled-task|system_notification|ci-monitor-event|timestamp)[\s>]/;
const HOST_TEXT =
  /^(?:[A-Z][A-Za-z]+(?::\S+)? hook (?:feedback|success|additional context|blocking error|stopped continuation)\b|Continue from where you left off\.$|Tool loaded\.$|\[Image(?::| source:) [^\n]*\]$|Warning: (?:apply_patch was requested|The maximum number of unified exec))/;

/** Codex puts the state of the editor before the request. */
const REQUEST_IN_CONTEXT =
  /^# (?:Context from my IDE setup|Files mentioned by the user):[\s\S]*?\n## My request(?: for Codex)?:([\s\S]*)/;
/** How the proxy sees a prompt that was typed while the assistant worked. */
const QUEUED_PROMPT =
  /^<system-reminder>\s*The user sent (?:a new|the following) message[^\n]*\n([\s\S]*?)(?:\n\n(?:IMPORTANT: After completing|Please address this|This is how Claude Code)|<\/system-reminder>)/;

/** Slash commands that work the host, and ask nothing of the assistant. */
const HOUSEKEEPING = new Set(
  `add-dir agents clear color compact config context copy cost doctor effort exit export fast help hooks ide login
   logout mcp memory model output-style permissions plugin quit reload-plugins rename resume rewind sandbox skills
   stats status tasks terminal-setup theme usage vim`.split(/\s+/),
);

function inside(tag: string, text: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start < 0 || end < 0 ? undefined : text.slice(start + tag.length + 2, end).trim();
}

function withoutHostElements(text: string): string {
  let rest = text;
  for (let tag = HOST_ELEMENT.exec(rest)?.[1]; tag; tag = HOST_ELEMENT.exec(rest)?.[1]) {
    const end = rest.indexOf(`</${tag}>`);
    if (end < 0) break;
    rest = rest.slice(end + tag.length + 3).trimStart();
  }
  return rest;
}

/** What the user typed of a block of text. */
export function typedIn(block: string): string {
  const text = withoutHostElements(spokenText(block));
  return HOST_TEXT.test(text) ? '' : (REQUEST_IN_CONTEXT.exec(text)?.[1]?.trim() ?? text);
}

/** Some chat templates open the thinking themselves, so the answer has only its closing tag. */
function afterThinking(text: string): string {
  const closing = /^[ \t]*<\/think(?:ing)?>[ \t]*$/m.exec(text);
  const isInCode = closing && text.slice(0, closing.index).split('```').length % 2 === 0;
  return closing && !isInCode ? text.slice(closing.index + closing[0].length).trim() : text;
}

/** A command that stands for a prompt has its message first, and the prompt in the block after it. */
const isPromptCommand = (block: string): boolean => block.startsWith('<command-message>');

function requestIn(block: string): string | undefined {
  if (!block.startsWith('<command-')) return QUEUED_PROMPT.exec(block)?.[1]?.trim();
  const name = inside('command-name', block)?.replace(/^\//, '');
  const words = inside('command-args', block);
  if (!name || HOUSEKEEPING.has(name) || !(words || isPromptCommand(block))) return undefined;
  return `/${name} ${words ?? ''}`.trim();
}

/** Claude Code gives no exit status for a command that the user ran, so only a plain case is judged. */
function userShellResult(block: string): ToolResult {
  const [output = '', errors = ''] = [inside('bash-stdout', block), inside('bash-stderr', block)];
  const trouble = /\b(?:err(?:or)?|fatal|failed|not found|no such file|denied|traceback)\b/i;
  if (trouble.test(errors)) return { output, isError: true };
  return { output, isError: errors || trouble.test(output.replace(/\b0 \w+/g, '')) ? undefined : false };
}

/** The user's requests and commands that a host has wrapped in tags of its own. */
function wrappedIn(block: string, state: ReadingState): Turn[] {
  const request = requestIn(block);
  if (request) return typedIn(request) ? [{ role: 'user', act: 'request', text: request }] : [];
  const isCodex = block.startsWith('<user_shell_command>');
  if (!isCodex && !block.startsWith('<bash-')) return [];
  const command = inside(isCodex ? 'command' : 'bash-input', block);
  const earlier = command ? unreportedCommands(state) : [];
  if (command) openCalls([{ name: USER_SHELL, input: { command } }], state);
  if (isCodex) return [...earlier, ...actsOf([{ output: inside('result', block) ?? '' }], state)];
  return /<bash-std(?:out|err)>/.test(block)
    ? [...earlier, ...actsOf([userShellResult(block)], state)]
    : earlier;
}

/**
 * What a message adds to memory: the acts that it reports, and then its words. Those are a turn even when
 * they are empty, because words that the host wrote still have their place in the chain of keys.
 */
export function turnsIn(
  { role, content, isByHost, isEnd, calls = [], results = [] }: Utterance,
  state: ReadingState,
): { acts: Turn[]; words: Turn } {
  const blocks = textsOf(content).map((block) => block.trim());
  const own =
    role === 'user' && !isByHost ? blocks.filter((_, at) => !isPromptCommand(blocks[at - 1] ?? '')) : [];
  const keyedAs = spokenText(content);
  const text = role === 'user' ? own.map(typedIn).filter(Boolean).join('\n\n') : afterThinking(keyedAs);
  const acts = [...actsOf(results, state), ...own.flatMap((block) => wrappedIn(block, state))];
  if (text || isEnd) acts.push(...unreportedCommands(state));
  openCalls(calls, state);
  return { acts, words: text === keyedAs ? { role, text } : { role, text, keyedAs } };
}
