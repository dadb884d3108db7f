import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readParts } from '../../../cli/capture/reader';
import { readTranscript, requireKnownFormat, writeTranscript } from '../../../worker/core/transcripts';
import { lastKeyOf, withKeys } from '../../../worker/core/transcripts/keys';
import { piecesOf } from '../../../worker/core/transcripts/pieces';
import { spokenText } from '../../../worker/core/transcripts/spoken';
import { saidIn } from '../../../worker/proxy/capture';
import { scratchFolder } from '../../support/folders';
import { jsonLines, plainTranscript } from '../../support/transcripts';

const ASKED = 'Why does the export job time out on Mondays?';
const ANSWERED = 'It scans the whole week, so I added an index.';
const NOISE = 'NOISE';
const text = (value, type = 'text') => ({ type, text: value });

const claude = (type, content, fields = {}) => ({
  type,
  sessionId: 's1',
  cwd: '/repo',
  gitBranch: 'main',
  message: { id: type === 'assistant' ? 'm1' : undefined, content },
  ...fields,
});
const item = (payload) => ({ timestamp: '2026-01-01T00:00:00Z', type: 'response_item', payload });
const message = (role, content, kinds?) =>
  item({
    type: 'message',
    role,
    content,
    internal_chat_message_metadata_passthrough: { content_item_kinds: kinds },
  });

/** The same exchange in each format, among all that the format's host writes around it. */
const FORMATS = {
  'Claude Code': [
    { type: 'summary', summary: NOISE, leafUuid: 'u0' },
    {
      type: 'attachment',
      sessionId: 's1',
      attachment: { type: 'hook_additional_context', content: [NOISE] },
    },
    claude('user', NOISE, { isMeta: true }),
    claude('user', NOISE, { isCompactSummary: true }),
    claude('user', `<command-name>${NOISE}</command-name>`),
    claude('user', [text(`<system-reminder>${NOISE}</system-reminder>`), text(ASKED)]),
    claude('api-request-blob', NOISE),
    claude('assistant', [{ type: 'thinking', thinking: NOISE }]),
    claude('assistant', [text(ANSWERED)]),
    claude('assistant', [
      { type: 'tool_use', name: 'Edit', input: { file_path: '/repo/db/schema.sql', new_string: NOISE } },
    ]),
    claude('user', [{ type: 'tool_result', content: [text(NOISE)] }]),
    claude('assistant', [text(NOISE)], { isSidechain: true }),
    claude('user', [text('[Request interrupted by user]')]),
  ],
  Codex: [
    { type: 'session_meta', payload: { id: 's1', cwd: '/repo', git: { branch: 'main' }, source: 'cli' } },
    message('developer', [text(NOISE, 'input_text')]),
    message('user', [text(`# AGENTS.md instructions for /repo\n${NOISE}`, 'input_text')]),
    message('user', [text(`# AGENTS.md instructions\n\n${NOISE}`, 'input_text')]),
    message('user', [text(`<environment_context>${NOISE}</environment_context>`, 'input_text')]),
    message(
      'user',
      [text(NOISE, 'input_text'), text(ASKED, 'input_text')],
      ['hooks.additional_context', 'user.text'],
    ),
    { type: 'event_msg', payload: { type: 'user_message', message: ASKED } },
    item({ type: 'reasoning', summary: [text(NOISE, 'summary_text')] }),
    item({
      type: 'custom_tool_call',
      input: `*** Begin Patch\n*** Update File: db/schema.sql\n+${NOISE}\n*** End Patch`,
    }),
    item({ type: 'function_call_output', output: NOISE }),
    message('assistant', [text(ANSWERED, 'output_text')]),
  ],
  Cursor: [
    {
      role: 'user',
      message: {
        content: [text(`<attached_files>${NOISE}</attached_files>\n<user_query>\n${ASKED}\n</user_query>`)],
      },
    },
    {
      role: 'assistant',
      message: {
        content: [
          { type: 'thinking', thinking: NOISE },
          text(ANSWERED),
          { type: 'tool_use', name: 'StrReplace', input: { path: 'db/schema.sql' } },
        ],
      },
    },
    { role: 'user', message: { content: [{ type: 'tool_result', content: [text(NOISE)] }] } },
    { type: 'turn_ended', status: 'success' },
  ],
  plain: [
    { role: 'system', content: NOISE },
    { role: 'user', content: `${ASKED}\n<sheaf-memory>${NOISE}</sheaf-memory>`, timestamp: 1767225600 },
    { role: 'tool', content: NOISE },
    { role: 'assistant', content: `<think>${NOISE}</think>${ANSWERED}`, files: ['db/schema.sql'] },
  ],
};

const keysOf = (turns) => turns.filter((turn) => turn.text).map(({ key }) => key);

test.each(Object.entries(FORMATS))(
  '%s gives what was said and edited, under the same keys',
  async (_, records) => {
    const { turns, badLines } = await readTranscript(jsonLines(records));
    expect(turns.filter((turn) => turn.text).map(({ role, text }) => [role, text])).toEqual([
      ['user', ASKED],
      ['assistant', ANSWERED],
    ]);
    expect(turns.flatMap(({ files = [] }) => files)).toEqual(['db/schema.sql']);
    expect(badLines).toBe(0);
    expect(keysOf(turns)).toEqual(
      keysOf(
        await withKeys([
          { role: 'user', text: ASKED },
          { role: 'assistant', text: ANSWERED },
        ]),
      ),
    );
    expect((await readTranscript(writeTranscript(turns))).turns).toEqual(turns);
  },
);

test.each(Object.entries(FORMATS))(
  '%s reads the same with a BOM, CRLF, blank and broken lines',
  async (_, records) => {
    const messy = `\uFEFF${jsonLines(records).replaceAll('\n', '\r\n\r\n')}{"cut": \nnull\n`;
    const { turns } = await readTranscript(jsonLines(records));
    expect(await readTranscript(messy)).toMatchObject({ turns, badLines: 2 });
  },
);

test('a prompt typed while the assistant works is kept', async () => {
  const queued = {
    type: 'attachment',
    sessionId: 's1',
    attachment: { type: 'queued_command', prompt: ASKED },
  };
  expect((await readTranscript(jsonLines([queued]))).turns).toMatchObject([{ role: 'user', text: ASKED }]);
});

test("a Codex subagent's thread gives nothing", async () => {
  const header = { type: 'session_meta', payload: { id: 't2', source: { subagent: {} } } };
  expect((await readTranscript(jsonLines([header, ...FORMATS.Codex]))).turns).toEqual([]);
});

test('a chat saved as one JSON list is read, and other text is refused', async () => {
  const list = JSON.stringify([{ role: 'user', content: ASKED }], null, 2);
  expect((await readTranscript(list)).turns).toMatchObject([{ text: ASKED }]);
  const prose = await readTranscript('Dear diary');
  expect(() => requireKnownFormat(prose, 'it')).toThrow(/No line of it is in a known format/);
});

const CHAT = [
  { role: 'user', content: ASKED },
  { role: 'assistant', content: ANSWERED },
];
const LIST = JSON.stringify(CHAT, null, 2);

const SAVED = {
  'a comma after each line': jsonLines(CHAT).replaceAll('\n', ',\n'),
  'a comma after the last field': jsonLines(CHAT).replaceAll('}', ',}'),
  'a list with a last comma': LIST.replace(/\n]$/, ',\n]'),
  'a list under a comment': `// Monday\n${LIST}`,
  'a list in a code fence': `\`\`\`json\n${LIST}\n\`\`\`\n`,
  'a request on one line': JSON.stringify({ temperature: 1, messages: CHAT }),
  'a request with CR line ends': JSON.stringify({ messages: CHAT }, null, 2).replaceAll('\n', '\r'),
  'a request on each line': jsonLines(CHAT.map((turn) => ({ messages: [turn] }))),
  'colour codes': jsonLines(CHAT).replace('export', '\\u001b[1;31mexport\\u001b[0m'),
};

test.each(Object.entries(SAVED))('%s reads like clean lines', async (_, saved) => {
  expect(await readTranscript(saved)).toEqual(await readTranscript(jsonLines(CHAT)));
});

test('a line with an unknown role is counted as bad', async () => {
  expect(await readTranscript(jsonLines([{ role: 'customer', content: ASKED }]))).toMatchObject({
    badLines: 1,
  });
});

test('a message of several records has the same keys wherever a capture falls, and in the proxy', async () => {
  const texts = [ANSWERED, 'Now the tests.'];
  const call = { type: 'tool_use', name: 'Edit', input: { file_path: '/repo/a.sql' } };
  const records = [text(texts[0]), call, text(texts[1])].map((block) => claude('assistant', [block]));
  const proxied = keysOf(await withKeys(saidIn([{ role: 'assistant', texts, calls: ['call_1'] }])));
  for (const cut of [0, 1, 2]) {
    const state = {};
    const first = await readTranscript(jsonLines(records.slice(0, cut)), state);
    const second = await readTranscript(jsonLines(records.slice(cut)), state);
    expect(keysOf([...first.turns, ...second.turns])).toEqual(proxied);
  }
});

test('a list that is larger than one part of a file is read whole', async () => {
  const path = join(scratchFolder(), 'chat.json');
  writeFileSync(path, JSON.stringify([{ role: 'tool', content: 'x'.repeat(5e6) }, ...CHAT], null, 2));
  const parts = [];
  for await (const part of readParts(path, undefined, false)) parts.push(part);
  expect(parts).toMatchObject([{ turns: [{ text: ASKED }, { text: ANSWERED }], badLines: 0 }]);
});

test('a short turn has its own key in each place, and a long one has one key', async () => {
  const { turns } = await readTranscript(
    plainTranscript(
      ['user', ASKED],
      ['assistant', 'Go on?'],
      ['user', 'yes'],
      ['assistant', 'Go on?'],
      ['user', 'yes'],
      ['user', ASKED],
    ),
  );
  expect(new Set(keysOf(turns)).size).toBe(5);
});

test('injected memory that its host cut short is still dropped', () => {
  expect(spokenText(`${ASKED}\n<sheaf-memory>Records of earl`)).toBe(ASKED);
  expect(spokenText(`${'<think '.repeat(200_000)}x`)).toHaveLength(1_400_001);
});

test('keys are the same whether a conversation is read whole, in two parts, or by the proxy', async () => {
  const turn = fc.tuple(
    fc.constantFrom('user', 'assistant'),
    fc.oneof(fc.constantFrom('yes', 'Done.'), fc.lorem({ maxCount: 15 })),
  );
  const holds = fc.asyncProperty(fc.array(turn), fc.nat(10), async (said, cut) => {
    const whole = keysOf((await readTranscript(plainTranscript(...said))).turns);
    const state = {};
    await readTranscript(plainTranscript(...said.slice(0, cut)), state);
    expect(keysOf((await readTranscript(plainTranscript(...said.slice(cut)), state)).turns)).toEqual(
      whole.slice(cut),
    );
    const turns = said.map(([role, text]) => ({ role, text }));
    expect(keysOf(await withKeys(turns.slice(cut), await lastKeyOf(turns.slice(0, cut))))).toEqual(
      whole.slice(cut),
    );
  });
  await fc.assert(holds, { seed: 5 });
});

test('no JSON in any field of any format makes reading fail', async () => {
  const records = Object.values(FORMATS).flat();
  const field = fc.constantFrom(
    'message',
    'payload',
    'content',
    'attachment',
    'timestamp',
    'files',
    'role',
    'type',
    'name',
  );
  const holds = fc.asyncProperty(
    fc.constantFrom(...records),
    field,
    fc.jsonValue(),
    async (record, name, value) => {
      const { goodLines, badLines } = await readTranscript(jsonLines([{ ...record, [name]: value }]));
      expect(goodLines + badLines).toBe(1);
    },
  );
  await fc.assert(holds, { seed: 5, numRuns: 1000 });
});

test('cutting a long turn loses nothing but white space, and splits no character', () => {
  const unit = fc.constantFrom('word ', '\n', '\n\n', '😀'.repeat(350), 'x'.repeat(501), '。');
  const holds = fc.property(fc.string({ unit, maxLength: 30, size: 'max' }), (long) => {
    const pieces = piecesOf(long);
    expect(pieces.join('').replace(/\s/g, '')).toBe(long.replace(/\s/g, ''));
    expect(pieces.filter((piece) => piece.length > 1200 || !piece.isWellFormed())).toEqual([]);
  });
  fc.assert(holds, { seed: 5 });
});
