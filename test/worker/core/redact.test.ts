import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redact, redactSource } from '../../../worker/core/redact';

// Put together here, so that no scanner takes this file for a leak.
const BODY = 'q7Zp2LmX9vRt4KcW8nBy3HdF6sJg5TaE1uOi';
const pem = (edge, kind) => `-----${edge} ${kind}PRIVATE KEY-----`;

const KEYS = [
  ...[
    'sk-',
    'sk-ant-api03-',
    'sk-proj-',
    'sk_live_',
    'ghp_',
    'github_pat_',
    'glpat-',
    'xoxb-',
    'AIza',
    'hf_',
  ],
  ...['npm_', 'sheaf_', 'whsec_', 'gsk_', 'ya29.', 'GOCSPX-', 'dop_v1_', 'shpat_', `eyJhbGciOiJI.eyJzdWIi.`],
].map((prefix) => prefix + BODY);

test.each([...KEYS, `AKIA${'Q7ZP'.repeat(4)}`])('%s goes, and the words around it stay', (key) => {
  expect(redact(`Use ${key}, then retry.`)).toBe('Use [redacted], then retry.');
  expect(redact(JSON.stringify(`first\n${key}`))).toBe('"first\\n[redacted]"');
});

test.each([
  ['postgres://app:hunter2@db.internal/shop', 'postgres://app:[redacted]@db.internal/shop'],
  ['redis://:p@ss@cache:6379', 'redis://:[redacted]@cache:6379'],
  ['amqp://me:a/b+c@queue', 'amqp://me:[redacted]@queue'],
  [`https://${BODY}@example.com/repo.git`, 'https://[redacted]@example.com/repo.git'],
  ['DB_PASSWORD=swordfish\nDB_PORT=5432', 'DB_PASSWORD=[redacted]\nDB_PORT=5432'],
  [`aws_secret_access_key = ${BODY}/x+`, 'aws_secret_access_key = [redacted]'],
  [`export STRIPE_KEY=${BODY}`, 'export STRIPE_KEY=[redacted]'],
  ['{"password": "correct horse battery"}', '{"password": "[redacted]"}'],
  [`{\\"apiKey\\": \\"${BODY}\\"}`, '{\\"apiKey\\": \\"[redacted]\\"}'],
  [`const apiKey: string = '${BODY}'`, "const apiKey: string = '[redacted]'"],
  ['def connect(user, password="tiger")', 'def connect(user, password="[redacted]")'],
  ['Server=db;Pwd=Tr0ub4dor;Port=1', 'Server=db;Pwd=[redacted];Port=1'],
  [`token = "#{prefix}-${BODY}"`, 'token = "[redacted]"'],
  [`token = "v-#{key||'${BODY}'}"`, 'token = "[redacted]"'],
  [`'password' => 'tiger#lily'`, `'password' => '[redacted]'`],
  ['The password is hunter2.', 'The password is [redacted].'],
  [`My API key is ${BODY}`, 'My API key is [redacted]'],
  [`deploy --token ${BODY} --prod`, 'deploy --token [redacted] --prod'],
  [`Authorization: Bearer ${BODY}`, 'Authorization: Bearer [redacted]'],
  ['Authorization: Basic YWxhZGRpbjpvcGVu', 'Authorization: Basic [redacted]'],
  ['curl -s -u admin:letmein https://example.com', 'curl -s -u admin:[redacted] https://example.com'],
  [`/blob?sv=1&sig=${BODY}&x=1`, '/blob?sv=1&sig=[redacted]&x=1'],
  [`https://hooks.slack.com/services/T01/B02/${BODY}`, 'https://hooks.slack.com/services/[redacted]'],
  [`a ${pem('BEGIN', 'RSA ')}\n${BODY}\nAB==\n${pem('END', 'RSA ')} b`, 'a [redacted] b'],
  [`a ${pem('BEGIN', '')}\n${BODY}\n${BODY}\nand it was cut`, 'a [redacted]\nand it was cut'],
  ['a <private>b <PRIVATE>c</private> d</private> e', 'a [redacted] e'],
  ['a <private>never closed\nb', 'a [redacted]'],
  ['zebrafish\0parser', 'zebrafish parser'],
  ['w\0i\0d\0e\0', 'wide'],
  ['AKIAIOSFOD\0NN7EXAMPLE', '[redacted]'],
  ['nul\0 and \ud800', 'nul and \ufffd'],
])('%j becomes %j', (text, expected) => {
  expect(redact(text)).toBe(expected);
  expect(redact(expected)).toBe(expected);
});

test.each([
  'function login(user: string, password: string, token?: Token): Promise<void>',
  'fn sign(secret: Uint8Array, api_key: &str, token: Base64String)',
  'const token = await getToken(2); const password = request.body.password;',
  'password = sha256hash(input)',
  'self.reset_token = "#{Time.now.to_i}-#{random_str(30)}"',
  'get "/forgot_password" => "login#forgot_password"',
  'API_KEY=$OPENAI_API_KEY and TOKEN=<your token> and password: "{{ secrets.db }}"',
  'The token is refreshed hourly, and the password is hashed with argon2id.',
  'max_tokens=4096, token_count: 12000, tokenizer = "o200k_base"',
  'task-force-alpha-2024-roadmap-items and disk-usage-monitoring-daemon',
  'commit 28a9c128912de19f3fb28b00ae289c9b93f6f392 of 019b2ea4-aaaa-bbbb-cccc-58208e1f0000',
  'http://localhost:5173/@vite/client and git@example.com:team/repo.git and ssh://git@example.com/a',
  'Wrap it in `<private>` and it stays out. Send Authorization: Bearer TOKEN.',
  `if (text.startsWith('${pem('BEGIN', '')}')) return parse(text);`,
  'npm_config_cache_location_override_value and hf_hub_download_with_retries',
])('%j is left alone', (text) => {
  expect(redact(text)).toBe(text);
});

const FRAGMENTS = [
  'password',
  'token',
  '=',
  ': ',
  '"',
  "'",
  ' ',
  '\n',
  '://',
  '@',
  'a:',
  'hunter22',
  '<private>',
  '</private>',
  'Bearer ',
];
const noise = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 12 }).map((parts) => parts.join(''));

test('a key goes whatever stands around it, and a second pass changes nothing', () => {
  const holds = fc.property(noise, fc.constantFrom(...KEYS), noise, (before, key, after) => {
    const once = redact(`${before} ${key} ${after}`);
    expect(once).not.toContain(BODY);
    expect(redact(once)).toBe(once);
  });
  fc.assert(holds, { seed: 5, numRuns: 3000 });
});

// Quadratic time would take many minutes here, so the test's own limit is the check.
test.each([
  '://a:',
  'eyJaaaaaaaa-',
  'token="',
  'token=a.',
  'sk-',
  pem('BEGIN', ''),
  'curl ',
  '`<private>`',
  'Bearer ',
])('half a megabyte of %j is handled', (unit) => {
  expect(redact(`${unit.repeat(500_000 / unit.length)}\n${KEYS[0]}`)).not.toContain(BODY);
});

test('a colour code does not hide a key', () => {
  expect(redact(`using \x1b[32mghp_${'a1'.repeat(18)}\x1b[0m`)).toBe('using [redacted]');
});

test.each([
  ['src/lang/de-DE.json', true],
  ['frontend/lang/messages/de.json', true],
  ['config/locales/devise.de.yml', true],
  ['public/locales/de/auth.json', true],
  ['resources/messages_de.properties', true],
  ['config/db.json', false],
  ['src/lang/settings.json', false],
  ['src/main/java/lang/de/Login.java', false],
])('in %s, the labels for a password stay: %s', (path, stay) => {
  const labels = '"label.password": "Passwort",\n"change-password": "Mindestens 8 Zeichen",';
  expect(redactSource(labels, path)).toBe(stay ? labels : labels.replace(/: ".+"/g, ': "[redacted]"'));
  const secrets = `"password": "hunter2", "apiKey": "${BODY}", "help": "${KEYS[0]}"`;
  expect(redactSource(secrets, path)).toBe(secrets.replace(/: ".+?"/g, ': "[redacted]"'));
});
