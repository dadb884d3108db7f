import { afterAll, beforeAll, expect, test } from 'vitest';
import { installation } from '../../support/sheaf';
import { jsonLines } from '../../support/transcripts';

const sheaf = installation();

const user = (content) => ({ role: 'user', content });
const assistant = (content) => ({ role: 'assistant', content });
const ran = (command, content = 'OUTPUT', is_error = false) => [
  assistant([{ type: 'tool_use', id: command, name: 'Bash', input: { command } }]),
  user([{ type: 'tool_result', tool_use_id: command, content, is_error }]),
];
const refused = (command, reason) =>
  ran(
    command,
    `The user doesn't want to proceed with this tool use. The user provided the following reason for the rejection: ${reason}`,
    true,
  );

function store(session, day, messages) {
  const timestamp = `2026-03-0${day}T10:00:00Z`;
  const body = jsonLines(
    messages.map((message) => ({ type: message.role, sessionId: session, timestamp, message })),
  );
  return sheaf.fetch('/api/projects/marina/transcripts?event=end', { body });
}

const ask = (task, project = 'marina') => sheaf.tool(project, 'get_project_context', { task });
const briefing = async () => (await (await sheaf.fetch('/api/projects/marina/briefing')).json()).text;

beforeAll(async () => {
  await sheaf.up();
  await store('setup', 1, [
    user('Set up the repo. Always indent with tabs. Never push to main.'),
    ...refused('npm install', 'use pnpm'),
    ...refused('pnpm publish', 'not now'),
    ...['Let me run the tests.', 'Now let me run the tests again:', 'I’ll run the tests once more.'].map(
      assistant,
    ),
    ...ran('vitest', 'Exit code 127', true),
    ...ran('pnpm exec vitest run'),
    assistant('I added the workspace files.'),
  ]);
  await store('fees', 2, [
    user('Move the mooring fees to their own table. From now on, indent with spaces, not tabs.'),
    assistant('I moved the fees to `mooring_fees`, with a migration. The invoice report is not yet updated.'),
  ]);
  await store('aside', 3, [
    user('What is a bollard?'),
    assistant('A short post on a quay, for tying up ships.'),
  ]);
});
afterAll(() => sheaf.stop());

test('the briefing has the last real work, what is open, and the commands and corrections that stand', async () => {
  const text = await briefing();
  for (const part of [
    'mooring_fees',
    'Open: The invoice report',
    '`pnpm exec vitest run`',
    'use pnpm',
    'Never push to main',
    'indent with spaces',
  ])
    expect(text).toContain(part);
  expect(text).not.toMatch(/bollard|`vitest`|not now|Always indent|OUTPUT/);
});

test.each(['where did we leave off?', 'OK, what were we working on?'])(
  '%s gets the briefing',
  async (task) => {
    expect(await ask(task)).toBe(await briefing());
  },
);

test('a question on what is left gets the end of the last work', async () => {
  expect(await ask('Is anything left before the weekend?')).toContain(
    'The invoice report is not yet updated',
  );
});

test('a question on how to run something gets the command, and no narration', async () => {
  const text = await ask('How do I run the tests?');
  expect(text).toContain('`pnpm exec vitest run` worked');
  expect(text).not.toMatch(/let me|once more/i);
});

test('of two notes on one subject the newer comes first, and the older says so', async () => {
  for (const text of [
    'Sessions are stored in Redis',
    'Invoices are stored in Redis',
    'Sessions are no longer stored in Redis. They are in Postgres',
  ])
    await sheaf.tool('notes', 'save_context', { text });
  const text = await ask('Are sessions stored in Redis?', 'notes');
  expect(text).toMatch(
    /(\d{9}) note[^\n]*Postgres[\s\S]*\(a newer note exists: \1\): Sessions are stored in Redis/,
  );
  expect(text.match(/newer note/g)).toHaveLength(1);
});
