import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Miniflare } from 'miniflare';
import { parse } from 'smol-toml';
import { afterAll, expect, test } from 'vitest';
import { VERSION } from '../../../worker/core/version';
import { scratchFolder } from '../../support/folders';
import { installation, ROOT } from '../../support/sheaf';

const NEON = 'postgresql://app:hunter2@ep-quiet-1.eu-central-1.aws.neon.tech/app?sslmode=require';
const cleanUps = [];
afterAll(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));

/** A stand-in account, whose Worker knows the token that was last set as its secret. */
async function cloudflare(state = {}) {
  const path = join(scratchFolder(), 'account.json');
  const account = () => JSON.parse(readFileSync(path, 'utf8'));
  const worker = createServer(({ url, headers }, response) => {
    const isLetIn = url === '/healthz' || headers.authorization === `Bearer ${account().secrets.SHEAF_TOKEN}`;
    const problem = isLetIn ? url === '/api/health' && account().problem : 'Unknown token.';
    response.writeHead(problem ? 503 : 200, { 'content-type': 'application/json' });
    response.end(JSON.stringify(problem ? { error: { message: problem } } : { version: VERSION }));
  });
  await once(worker.listen(0, '127.0.0.1'), 'listening');
  cleanUps.push(() => worker.close());
  const url = `http://127.0.0.1:${worker.address().port}`;
  writeFileSync(path, JSON.stringify({ url, secrets: {}, calls: [], ...state }));
  const SHEAF_WRANGLER = join(ROOT, 'test/support/wrangler-stand-in.js');
  const sheaf = installation({ SHEAF_WRANGLER, STAND_IN_ACCOUNT: path });
  const savedToken = () => JSON.parse(readFileSync(join(sheaf.home, 'logins.json'), 'utf8')).tokens[url];
  return { sheaf, account, url, savedToken };
}

test('a deploy sets the secrets and logs in, and a second one upgrades and keeps them', async () => {
  const { sheaf, account, url, savedToken } = await cloudflare();
  const env = { SHEAF_DB_URL: NEON, SHEAF_RATE_LIMIT: '900', SHEAF_SUMMARY_KEY: 'not-asked-for' };
  expect(await sheaf.json(['deploy', '--set', 'SHEAF_RATE_LIMIT'], { env })).toEqual({
    url,
    version: VERSION,
    upgraded: false,
    loggedIn: true,
  });
  const { secrets, calls } = account();
  expect(secrets).toEqual({ SHEAF_DB_URL: NEON, SHEAF_RATE_LIMIT: '900', SHEAF_TOKEN: savedToken() });
  for (const secret of ['hunter2', savedToken()]) expect(JSON.stringify(calls)).not.toContain(secret);

  expect(await sheaf.json(['deploy'])).toMatchObject({ upgraded: true, loggedIn: true });
  expect(account().secrets).toEqual(secrets);

  await sheaf.text(['deploy', '--rotate-token']);
  expect(account().secrets.SHEAF_TOKEN).toBe(savedToken());
  expect(savedToken()).not.toBe(secrets.SHEAF_TOKEN);
});

test.each([
  ['no database', {}, undefined, /first deploy needs a database/],
  ['another Postgres', {}, 'postgresql://app:hunter2@db.example.com/app', /not Neon.*serve --host/],
  ['no sign-in', { failing: 'whoami' }, NEON, /wrangler login/],
  ['doubt whether the Worker exists', { failing: 'secret list' }, NEON, /Cloudflare API failed/],
])('with %s, nothing is deployed', async (_, state, SHEAF_DB_URL, message) => {
  const { sheaf, account } = await cloudflare(state);
  const { status, stderr } = await sheaf.run(['deploy'], { env: { SHEAF_DB_URL } });
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  expect(stderr).not.toContain('hunter2');
  expect(account().deployed).toBeUndefined();
});

test('with two accounts, nothing is deployed until one is named, and every step then acts in it', async () => {
  const accounts = [
    { id: 'a1', name: 'Own' },
    { id: 'b2', name: 'The firm' },
  ];
  const { sheaf, account } = await cloudflare({ accounts });
  const env = { SHEAF_DB_URL: NEON };
  for (const flags of [[], ['--account', 'Nobody']]) {
    expect((await sheaf.run(['deploy', ...flags], { env })).stderr).toMatch(
      /--account ID.*a1 +Own.*b2 +The firm/s,
    );
  }
  expect(account().deployed).toBeUndefined();

  await sheaf.text(['deploy', '--account', 'The firm'], { env });
  const steps = account().calls.filter(({ command }) => command !== 'whoami');
  expect(steps.map((step) => step.env.CLOUDFLARE_ACCOUNT_ID)).toEqual(['b2', 'b2', 'b2']);
  expect(await sheaf.json(['deploy'], { env: { CLOUDFLARE_ACCOUNT_ID: 'b2' } })).toMatchObject({
    upgraded: true,
  });
});

test('an unhealthy Worker is reported with its own words, and its token is not lost', async () => {
  const { sheaf, account, savedToken } = await cloudflare({ problem: 'The memory database failed.' });
  const { status, stderr } = await sheaf.run(['deploy', '--db-url', NEON, '--wait', '0']);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/not healthy: The memory database failed/)]);
  expect(savedToken()).toBe(account().secrets.SHEAF_TOKEN);
});

const config = parse(readFileSync(join(ROOT, 'wrangler.toml'), 'utf8'));
const bundle = join(ROOT, 'dist/worker');
const texts = readdirSync(bundle).filter((file) => file !== 'index.js');

test('the real wrangler takes the built Worker, with every module and binding, in a dry run', async () => {
  const sheaf = installation({ SHEAF_WRANGLER: join(ROOT, 'node_modules/wrangler/bin/wrangler.js') });
  const { status, stderr } = await sheaf.run(['deploy', '--dry-run']);
  expect(status, stderr).toBe(0);
  for (const { name } of config.durable_objects.bindings) expect(stderr).toContain(`env.${name}`);
  for (const file of texts) expect(stderr).toContain(file);
});

test('a Worker names every binding and secret that it lacks', async () => {
  const { bindings } = config.durable_objects;
  const options = {
    cf: false,
    compatibilityDate: config.compatibility_date,
    compatibilityFlags: config.compatibility_flags,
    handleRuntimeStdio: (stdout, stderr) => [stdout.resume(), stderr.resume()],
    modulesRoot: bundle,
    modules: [
      { type: 'ESModule', path: join(bundle, 'index.js') },
      ...texts.map((file) => ({ type: 'Text', path: join(bundle, file) })),
    ],
  };
  const worker = new Miniflare(options);
  cleanUps.push(() => worker.dispose());
  const refusalAt = async (path) =>
    (await (await worker.dispatchFetch(`http://localhost${path}`)).json()).error.message;
  for (const { name } of bindings) expect(await refusalAt('/api/projects')).toContain(name);

  const durableObjects = Object.fromEntries(bindings.map(({ name, class_name }) => [name, class_name]));
  await worker.setOptions({ ...options, durableObjects });
  expect(await refusalAt('/healthz')).toMatch(/SHEAF_TOKEN, SHEAF_DB_URL/);
  expect(await refusalAt('/api/projects')).toMatch(/secret put SHEAF_TOKEN/);
});
