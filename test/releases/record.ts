// `npm run record-release` keeps what this version stores and answers, for releases.test.ts to hold later ones to.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { VERSION } from '../../worker/core/version';
import { mockProvider } from '../support/provider';
import setUpScratch from '../support/setup';
import { installation, ROOT } from '../support/sheaf';
import { PROJECT, perform, SETTINGS, shapeOf, shopRepo } from './calls';
import { publicNames } from './surface';

const folder = join(ROOT, 'test/releases/fixtures', VERSION);
if (existsSync(folder)) throw new Error(`${VERSION} is recorded already. Raise the version in package.json.`);

const API = `/api/projects/${PROJECT}`;
const ANSWER = 'Because floats lose money.';
const TRANSCRIPT = [
  { role: 'user', content: 'Which broker do we use for the order queue?' },
  { role: 'assistant', content: 'We decided to use RabbitMQ for the order queue, because ops knows it.' },
].map((turn) => JSON.stringify(turn));
const FORGOTTEN = JSON.stringify({
  role: 'user',
  content: 'The staging box is called walrus, and is to be forgotten.',
});

function chat(...later) {
  const headers = {
    'x-sheaf-token': SETTINGS.SHEAF_TOKEN,
    'x-tokensense-project': PROJECT,
    'x-sheaf-session': 'chat',
  };
  const messages = [{ role: 'user', content: 'Why does netPrice work in cents?' }, ...later];
  return { path: '/v1/chat/completions', headers, body: { model: 'gpt-5', messages } };
}

async function fill(sheaf, repo) {
  const run = (...command) => perform(sheaf, repo, { command });
  const { data } = await run('remember', 'netPrice works in whole euros.');
  await run(
    'remember',
    'netPrice works in cents, because floats lose money.',
    '--replaces',
    data.id,
    '--pin',
  );
  await run('doc', 'add', 'api.md');
  await perform(sheaf, repo, { path: `${API}/transcripts?event=end`, body: TRANSCRIPT.join('\n') });
  await perform(sheaf, repo, { path: `${API}/transcripts`, body: FORGOTTEN });
  await run('memory', 'forget', '--match', 'walrus');
  await run('project', 'settings', '--share-passages');
  await perform(sheaf, repo, chat());
  await perform(sheaf, repo, { path: `${API}/tools/end_session`, body: { session: 'chat' } });
  return (await run('token', 'create', 'ana')).token;
}

/** Each with the words that its answer must hold. */
const callsFor = (token) => [
  [{ command: ['context', 'broker for the order queue'] }, 'RabbitMQ'],
  [{ command: ['memory', 'list', '--history'] }, 'whole euros'],
  [{ command: ['doc', 'list'] }, 'api.md'],
  [{ command: ['project', 'settings'] }, '"sharePassages":true'],
  [{ command: ['token', 'list'] }, 'ana'],
  [{ command: ['graph', 'callers', 'netPrice'] }, 'cart.ts:2'],
  [{ command: ['search', 'netPrice'] }, 'price.ts:1'],
  [{ command: ['review', '--base', 'base'] }, 'No changes'],
  [{ command: ['sync'] }, PROJECT],
  [{ command: ['status'] }, PROJECT],
  [{ command: ['stats', '--scope', 'project'] }, 'measured'],
  [{ tool: 'read', args: { paths: ['price.ts#netPrice'] } }, 'floats lose money'],
  [{ tool: 'get_project_context', args: { task: 'When does a cursor expire?' } }, 'ten minutes'],
  [{ path: `${API}/briefing` }, 'works in cents'],
  [{ path: `${API}/sessions` }, 'RabbitMQ'],
  [{ path: `${API}/ledger` }, '"requests":1'],
  [{ path: `${API}/transcripts`, body: [...TRANSCRIPT, FORGOTTEN].join('\n') }, '"stored":0'],
  [{ path: '/api/me', headers: { authorization: `Bearer ${token}` } }, 'ana'],
  [{ path: '/api/me', headers: { authorization: 'Bearer wrong' } }, '"status":401'],
  [chat({ role: 'assistant', content: ANSWER }, { role: 'user', content: 'Go on.' }), ANSWER],
];

process.once('exit', setUpScratch());
const provider = await mockProvider(ANSWER);
const sheaf = installation({ ...SETTINGS, ...provider.settings });
const repo = shopRepo();
try {
  await sheaf.up(repo);
  const token = await fill(sheaf, repo);
  const memories = (await perform(sheaf, repo, { path: `${API}/memories?history=true` })).body.memories;
  await sheaf.stop();
  mkdirSync(folder, { recursive: true });
  execFileSync('tar', [
    '-czf',
    join(folder, 'home.tar.gz'),
    '--exclude=./run',
    '--exclude=./logs',
    '-C',
    sheaf.home,
    '.',
  ]);

  await sheaf.up(repo);
  const calls = [];
  for (const [call, holds] of callsFor(token))
    calls.push({ call, holds, shape: shapeOf(await perform(sheaf, repo, call)) });
  const record = {
    memories: memories.map(({ id, kind, text, author, saidAt, pinned, supersededBy }) => ({
      id,
      kind,
      text,
      author,
      saidAt,
      pinned,
      supersededBy,
    })),
    forwardedOpening: provider.requests[0].json.messages[0],
    calls,
    names: await publicNames(sheaf),
  };
  writeFileSync(join(folder, 'record.json'), `${JSON.stringify(record, null, 1)}\n`);
} finally {
  await sheaf.stop();
  provider.close();
}
