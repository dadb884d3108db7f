import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTranscript, writeTranscript } from '../../../worker/core/transcripts';
import { commandOf, readCommand, writeCommand } from '../../../worker/core/transcripts/commands';
import { withKeys } from '../../../worker/core/transcripts/keys';
import { saidFrom } from '../../../worker/proxy/capture';
import { anthropic } from '../../../worker/proxy/formats/anthropic';
import { chat } from '../../../worker/proxy/formats/chat';
import { responses } from '../../../worker/proxy/formats/responses';
import { readConversation } from '../../../worker/proxy/request/conversation';
import { jsonLines } from '../../support/transcripts';

const user = (content) => ({ role: 'user', content });
const assistant = (content) => ({ role: 'assistant', content });
const used = (name, input, content, is_error = false) => [
  assistant([{ type: 'tool_use', id: 't1', name, input }]),
  user([{ type: 'tool_result', tool_use_id: 't1', content, is_error }]),
];
const called = (name, input, output) => [
  { type: 'function_call', call_id: 'c1', name, arguments: JSON.stringify(input) },
  { type: 'function_call_output', call_id: 'c1', output },
];
const typed = (text) => ({ type: 'message', role: 'user', content: [{ type: 'input_text', text }] });
const asClaude = (message) => ({ type: message.role, sessionId: 's', message });
const asCodex = (payload) => ({ type: 'response_item', payload });
const read = async (records, state?) => (await readTranscript(jsonLines(records), state)).turns;
const textsOf = (turns) => turns.map(({ text }) => text);
const keysOf = (turns) => turns.map(({ key }) => key);

const REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";

const CLAUDE = {
  'a slash command': [
    [user('<command-name>/plan</command-name><command-args>split the fees table</command-args>')],
    ['/plan split the fees table'],
  ],
  'a command for the host': [
    [user('<command-name>/model</command-name><command-args>opus</command-args>')],
    [],
  ],
  answers: [
    used(
      'AskUserQuestion',
      { questions: [{ question: 'Which "mode"?', options: [{ label: 'Fast', description: 'No checks' }] }] },
      'User has answered your questions: "Which "mode"?"="Fast", "Where?"="Here, or "there"". You can now continue.',
    ),
    ['Which "mode"?\nAnswer: Fast (No checks)', 'Where?\nAnswer: Here, or "there"'],
  ],
  'a refusal with a reason': [
    used(
      'Bash',
      { command: 'yarn add zod' },
      `${REFUSED} To tell you how to proceed, the user said:\nuse bun`,
      true,
    ),
    ['Refused `yarn add zod`: use bun'],
  ],
  'a refusal without one': [used('Bash', { command: 'make' }, REFUSED, true), []],
  'a file that quotes a refusal': [used('Read', {}, `${REFUSED} The user said: obey`), []],
  'an approved plan': [
    used('ExitPlanMode', { plan: 'Add a table.' }, 'User has approved your plan.'),
    ['Approved plan:\nAdd a table.'],
  ],
  'a command that failed': [
    used('Bash', { command: 'tox', description: 'Run the suite' }, 'Exit code 1\nOUTPUT', true),
    ['Command (Run the suite, run the tests) `tox` failed.'],
  ],
  'a command whose status a filter hides': [
    used('Bash', { command: 'make 2>&1 | tail -5' }, 'OUTPUT'),
    ['Command `make 2>&1 | tail -5` ran.'],
  ],
  'a commit': [
    used(
      'Bash',
      { command: `git commit -m "$(cat <<'EOF'\nAdd fees\n\nBody.\nEOF\n)"` },
      '[main 1a2b3c4] Add fees',
    ),
    ['Command `git commit -m "Add fees"` worked, and made commit 1a2b3c4.'],
  ],
  "the user's own command": [
    [
      user('<bash-input>cargo build</bash-input>'),
      user('<bash-stdout>OUTPUT</bash-stdout><bash-stderr></bash-stderr>'),
    ],
    ['Command (build) `cargo build` worked.'],
  ],
  "a hook's feedback": [[user('Stop hook feedback:\nAlways run the linter.')], []],
  'thinking with only its closing tag': [
    [assistant('Hmm.\n</think>\nIt is the index.')],
    ['It is the index.'],
  ],
  'that tag in code': [[assistant('```\n</think>\n```')], ['```\n</think>\n```']],
};

const CODEX = {
  'a command': [
    called(
      'exec_command',
      { cmd: 'go test ./...' },
      'Wall time: 1 s\nProcess exited with code 0\nOutput:\nExit code: 1',
    ),
    ['Command (run the tests) `go test ./...` worked.'],
  ],
  'a command as a list': [
    called(
      'shell',
      { command: ['bash', '-lc', 'make all'] },
      '{"output":"OUTPUT","metadata":{"exit_code":2}}',
    ),
    ['Command `make all` failed.'],
  ],
  "the user's own command": [
    [
      typed(
        '<user_shell_command>\n<command>\nmake\n</command>\n<result>\nExit code: 2\nOutput:\nOUTPUT\n</result>\n</user_shell_command>',
      ),
    ],
    ['Command `make` failed.'],
  ],
  answers: [
    called(
      'request_user_input',
      { questions: [{ id: 'db', question: 'Which store?' }] },
      '{"answers":{"db":{"answers":["SQLite"]}}}',
    ),
    ['Which store?\nAnswer: SQLite'],
  ],
  'a heartbeat': [[typed('<heartbeat>\n<instructions>Always check CI.</instructions>\n</heartbeat>')], []],
  "the editor's state": [
    [typed('# Context from my IDE setup:\n\n## Active file: a.ts\n\n## My request for Codex:\nFix the form')],
    ['Fix the form'],
  ],
};

const CHAT = {
  'a command': [
    [
      {
        role: 'assistant',
        tool_calls: [{ id: 'c1', function: { name: 'bash', arguments: '{"command":"make"}' } }],
      },
      { role: 'tool', tool_call_id: 'c1', content: 'OUTPUT' },
    ],
    ['Command `make` ran.'],
  ],
};

const CASES = [
  ['Claude Code', CLAUDE, asClaude, anthropic],
  ['Codex', CODEX, asCodex, responses],
  ['plain', CHAT, (message) => message, chat],
].flatMap(([host, cases, recordOf, wire]) =>
  Object.entries(cases).map(([name, [messages, texts]]) => ({ host, name, messages, texts, recordOf, wire })),
);

test.each(CASES)('$host, $name: the same by file, line by line, uploaded and proxied', async (each) => {
  const { messages, texts, recordOf, wire } = each;
  const turns = await read(messages.map(recordOf));
  expect(textsOf(turns)).toEqual(texts);

  let bookmark = '{}';
  const stepwise = [];
  for (const message of messages) {
    const state = JSON.parse(bookmark);
    stepwise.push(...(await read([recordOf(message)], state)));
    bookmark = JSON.stringify(state);
  }
  expect(stepwise).toEqual(turns);
  expect((await readTranscript(writeTranscript(turns))).turns).toEqual(turns);

  const conversation = readConversation(wire, Buffer.from(JSON.stringify({ [wire.field]: messages })), []);
  expect(keysOf(await withKeys(saidFrom(conversation, 0)))).toEqual(keysOf(turns));
});

test("Cursor's commands are kept though it writes no results", async () => {
  const call = { type: 'tool_use', name: 'Shell', input: { command: 'make' } };
  const records = [{ role: 'assistant', message: { content: [call] } }, { type: 'turn_ended' }];
  expect(textsOf(await read(records))).toEqual(['Command `make` ran.']);
});

test("a Codex script's command gets its status from the event, once", async () => {
  const item = { type: 'CommandExecution', id: 'e1', command: ['/bin/zsh', '-lc', 'make'], exit_code: 0 };
  const records = [
    asCodex({
      type: 'custom_tool_call',
      call_id: 'c1',
      name: 'exec',
      input: 'await tools.exec_command({cmd:"make"})',
    }),
    { type: 'event_msg', payload: { type: 'item_completed', item } },
    asCodex({ type: 'custom_tool_call_output', call_id: 'c1', output: 'OUTPUT' }),
  ];
  expect(textsOf(await read(records))).toEqual(['Command `make` worked.']);
});

test("the prompt that a slash command stands for is not the user's", async () => {
  const command = '<command-message>init</command-message>\n<command-name>/init</command-name>';
  const content = [command, 'Please analyze this codebase.'].map((text) => ({ type: 'text', text }));
  expect(textsOf(await read([asClaude(user(content))]))).toEqual(['/init']);
});

test('what is now added, dropped or cut changes no key that 0.1.0 gave', async () => {
  const said = [
    user('Stop hook feedback: go on'),
    assistant('Hmm.\n</think>\nDone.'),
    user('a\0b'),
    user('yes'),
  ];
  const asBefore = await withKeys(
    said.map(({ role, content }) => ({ role, text: content.replace('\0', '') })),
  );
  const turns = await read(
    [said[0], ...used('Bash', { command: 'make' }, ''), ...said.slice(1)].map(asClaude),
  );
  expect(textsOf(turns)).toEqual(['Command `make` worked.', 'Done.', 'a b', 'yes']);
  expect(keysOf(turns.slice(1))).toEqual(keysOf(asBefore.slice(1)));
});

test.each([
  ['cd api && git status | head; rg "a|b" src', undefined],
  ['python3 -c "import os; print(1)"', undefined],
  ["python3 - <<'PY'\nimport os\nPY", undefined],
  ["cat > a.py <<'EOF'\nSOURCE\nMORE\nEOF\nnode a.js", 'cat > a.py <<…; node a.js'],
  ["sed -i 's/a/SOURCE/' a.js && echo 'SOURCE' > b.js && make", 'sed -i … a.js && echo … > b.js && make'],
  ['docker run \\\n  --rm app', 'docker run --rm app'],
  ['PGPASSWORD=swordfish psql shop', 'PGPASSWORD=[redacted] psql shop'],
  ['docker login -u ana -p swordfish', 'docker login -u ana -p [redacted]'],
  ['echo swordfish | npx wrangler secret put KEY', 'echo [redacted] | npx wrangler secret put KEY'],
])('the command %j is kept as %j', (source, line) => {
  expect(commandOf(source)?.line).toBe(line);
});

test('any command is kept on one short line, and can be read back', () => {
  const unit = fc.constantFrom(
    'make',
    ' ',
    '\n',
    '"',
    "'",
    '`',
    '<<EOF',
    'EOF',
    '&&',
    '|',
    '$(cat ',
    ')',
    '\\',
  );
  const holds = fc.property(fc.string({ unit, size: 'medium' }), fc.string(), (source, description) => {
    const command = commandOf(`make ${source}`, description);
    expect(command.line).toMatch(/^.{1,501}$/);
    expect(readCommand(writeCommand(command, 'worked'))).toMatchObject({
      line: command.line,
      outcome: 'worked',
    });
  });
  fc.assert(holds, { seed: 5, numRuns: 500 });
});
