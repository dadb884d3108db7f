import { redact } from '../redact';
import { objectIn, type ToolCall, type ToolResult } from './calls';
import { type Command, commandOf, type Outcome, tellsItsStatus, writeCommand } from './commands';
import { fieldsOf, type OpenCall, type ReadingState, stringOf, type Turn } from './format';

const SHELL_TOOL =
  /^(?:bash|powershell|shell(?:_command)?|script|(?:container\.)?exec(?:_command)?|execute_(?:command|bash)|run_(?:(?:shell|terminal)_)?(?:command|cmd)|run_in_terminal)$/i;
const QUESTION_TOOL = /^(?:ask_?(?:user_?)?question|request_user_input)$/i;
const PLAN_TOOL = /^exit_?plan_?mode$/i;

/** Calls that never get a result must not pile up in a bookmark. */
const MOST_OPEN_CALLS = 50;
const LONGEST_SUBJECT = 120;
/** A status or a refusal stands at the start of a result. */
const HEAD_CHARACTERS = 400;

const REFUSAL =
  /^(?:The user doesn['’]t want to|Permission (?:to use|for this)|(?:exec command |patch )?rejected by user)/;
const REASON = /(?:reason for the rejection|the user said):\s*([\s\S]+)/;
const EXIT_CODE = /^(?:Exit code:?|Process exited with code) (-?\d+)/m;
const STILL_RUNNING = /^(?:Command running in background|Process running with session ID)/m;
const COMMIT_MADE = /^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] /m;

/** A command given as a list of arguments is mostly `bash -lc LINE`. */
function lineOf(command: unknown): string {
  if (!Array.isArray(command)) return stringOf(command) ?? '';
  const words = command.flatMap((word) => stringOf(word) ?? []);
  const isWrapped =
    /(?:sh|shell|cmd)(?:\.exe)?$/.test(words[0] ?? '') && /^(?:-l?c|-Command|\/c)$/.test(words.at(-2) ?? '');
  if (isWrapped) return words.at(-1) ?? '';
  return words.map((word) => (/\s/.test(word) ? `"${word.replaceAll('"', '\\"')}"` : word)).join(' ');
}

/** What a call's result will need of it. It may be written to disk, so it is redacted. */
function opened({ id, name, input }: ToolCall): OpenCall {
  const line = SHELL_TOOL.test(name) ? lineOf(input.command ?? input.cmd) : '';
  const target = line
    ? `\`${redact(line).split('\n')[0]}\``
    : `${name} ${redact(stringOf(input.file_path ?? input.path ?? input.url) ?? '')}`;
  const command = line ? commandOf(line, stringOf(input.description)) : undefined;
  const subject = PLAN_TOOL.test(name) ? 'the plan' : command ? `\`${command.line}\`` : target.trim();
  const questions =
    QUESTION_TOOL.test(name) && Array.isArray(input.questions) ? input.questions.map(fieldsOf) : [];
  return {
    id,
    name,
    subject: subject.length > LONGEST_SUBJECT ? `${subject.slice(0, LONGEST_SUBJECT)}…` : subject,
    command,
    isBackground: input.run_in_background === true || input.is_background === true,
    plan: PLAN_TOOL.test(name) ? redact(stringOf(input.plan) ?? '') : undefined,
    questions: questions.map((question) => ({
      id: stringOf(question.id),
      text: redact(stringOf(question.question) ?? ''),
      options: (Array.isArray(question.options) ? question.options.map(fieldsOf) : []).map(
        ({ label, description }) => [redact(stringOf(label) ?? ''), redact(stringOf(description) ?? '')],
      ),
    })),
  };
}

/** Claude Code writes `"question"="answer", …`, with nothing escaped. Codex writes JSON by each question's id. */
function answersIn(output: string, { questions }: OpenCall): [question: string, answer: string][] {
  const byId = fieldsOf(objectIn(output).answers);
  const listed = questions.flatMap(({ id = '', text }): [string, string][] => {
    const { answers } = fieldsOf(byId[id]);
    return Array.isArray(answers)
      ? [[text, answers.flatMap((answer) => stringOf(answer) ?? []).join(', ')]]
      : [];
  });
  if (listed.length > 0) return listed;
  const parts = output.replace(/\.? You can now continue[\s\S]*$/, '').split('"="');
  return parts.slice(1).map((part, index) => {
    const before = parts[index] ?? '';
    const start = index === 0 ? before.indexOf('"') + 1 : before.lastIndexOf(', "') + 3;
    const answer = index === parts.length - 2 ? part : part.slice(0, part.lastIndexOf(', "'));
    const notes = / user notes: ([\s\S]+)/.exec(answer);
    const chosen = answer.slice(0, notes?.index);
    return [before.slice(start), chosen.slice(0, chosen.lastIndexOf('"')) + (notes ? `, ${notes[1]}` : '')];
  });
}

function answered(output: string, call: OpenCall): string[] {
  return answersIn(output, call)
    .filter(([, answer]) => answer)
    .map(([question, answer]) => {
      const options = call.questions.find(({ text }) => text === question)?.options;
      const meaning = options?.find(([label]) => label === answer)?.[1];
      return `${question}\nAnswer: ${answer}${meaning ? ` (${meaning})` : ''}`;
    });
}

function exitCodeOf({ exitCode, output }: ToolResult): number | undefined {
  const fields = objectIn(output);
  const given = exitCode ?? fieldsOf(fields.metadata).exit_code ?? fields.exit_code ?? fields.exitCode;
  if (typeof given === 'number') return given;
  const [head = ''] = output.slice(0, HEAD_CHARACTERS).split(/^Output:/m);
  const [, written] = EXIT_CODE.exec(head) ?? [];
  return written === undefined ? undefined : Number(written);
}

function outcomeOf(command: Command, result: ToolResult, isBackground = false): Outcome {
  if (result.isError) return 'failed';
  if (isBackground || STILL_RUNNING.test(result.output.slice(0, HEAD_CHARACTERS))) return 'started';
  const code = exitCodeOf(result) ?? (result.isError === false ? 0 : undefined);
  if (code === undefined || !tellsItsStatus(command.line)) return 'ran';
  return code === 0 ? 'worked' : 'failed';
}

function commandTurn(command: Command, result: ToolResult, call?: OpenCall): Turn {
  const output = stringOf(objectIn(result.output).output) ?? result.output;
  const commit = /\bgit\b.* commit\b/.test(command.line) ? COMMIT_MADE.exec(output)?.[1] : undefined;
  const text = writeCommand(command, outcomeOf(command, result, call?.isBackground), commit);
  return { role: call?.name === USER_SHELL ? 'user' : 'assistant', act: 'command', text, keyedAs: result.id };
}

function turnsOfResult(result: ToolResult, call: OpenCall | undefined): Turn[] {
  const { output, isError, id } = result;
  const byUser = (act: Turn['act'], text: string): Turn => ({ role: 'user', act, text, keyedAs: id });
  if (isError !== false && REFUSAL.test(output)) {
    const reason = REASON.exec(output)?.[1]?.split(
      /\n+(?:<system-reminder>|Note: The user's next message)/,
    )[0];
    return reason ? [byUser('refusal', `Refused ${call?.subject ?? 'a tool'}: ${reason.trim()}`)] : [];
  }
  const command = call?.command ?? commandOf(lineOf(result.command));
  // A call that the host itself turned down never ran.
  if (command) return output.startsWith('<tool_use_error>') ? [] : [commandTurn(command, result, call)];
  if (!call || isError) return [];
  if (QUESTION_TOOL.test(call.name)) return answered(output, call).map((text) => byUser('answer', text));
  if (!PLAN_TOOL.test(call.name) || !/^User has approved/.test(output)) return [];
  // The result has the plan as the user edited it.
  const plan = (output.split(/^## Approved Plan.*\n/m)[1] ?? call.plan)?.trim();
  return plan ? [byUser('plan', `Approved plan:\n${plan}`)] : [];
}

/** The name of the call that stands for a command that the user ran. */
export const USER_SHELL = 'shell_command_of_user';

export function openCalls(calls: ToolCall[], state: ReadingState): void {
  if (calls.length === 0) return;
  const fresh = calls.map((call) =>
    call.name === USER_SHELL ? { ...opened({ ...call, name: 'shell' }), name: USER_SHELL } : opened(call),
  );
  state.calls = [...(state.calls ?? []), ...fresh].slice(-MOST_OPEN_CALLS);
}

function takeCall({ id, command }: ToolResult, state: ReadingState): OpenCall | undefined {
  const calls = state.calls ?? [];
  const call = calls.findLast((open) => id && open.id === id) ?? calls.find((open) => !open.id);
  // A script's commands are reported one by one, under ids of their own, so its own result must add nothing.
  state.calls = calls.filter((open) => open !== call && !(command && open.name === 'script'));
  return call;
}

/** What these results tell of the user's wishes and of the work done. */
export function actsOf(results: ToolResult[], state: ReadingState): Turn[] {
  return results.flatMap((result) => turnsOfResult(result, takeCall(result, state)));
}

/** The commands whose results will never be seen, as Cursor writes none. */
export function unreportedCommands(state: ReadingState): Turn[] {
  const unreported = state.calls?.filter(({ id }) => !id) ?? [];
  if (unreported.length > 0) state.calls = state.calls?.filter(({ id }) => id);
  return unreported.flatMap((call) => (call.command ? commandTurn(call.command, { output: '' }, call) : []));
}
