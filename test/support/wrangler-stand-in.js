// Stands in for wrangler. The account is a JSON file: its secrets, the Worker's URL, and every call so far.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';

const account = JSON.parse(readFileSync(process.env.STAND_IN_ACCOUNT, 'utf8'));
const { accounts = [{ id: 'a1', name: 'Own' }] } = account;
const args = process.argv.slice(2);
const command = args.filter((word) => /^[a-z]/.test(word) && word !== 'json').join(' ');

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

account.calls.push({ command, args, env: process.env });
if (account.failing === command) {
  fail('A request to the Cloudflare API failed.');
} else if (command === 'whoami') {
  console.log(JSON.stringify({ loggedIn: true, accounts }, null, 2));
} else if (accounts.length > 1 && !process.env.CLOUDFLARE_ACCOUNT_ID) {
  fail('More than one account available but unable to select one in non-interactive mode.');
} else if (command === 'secret list') {
  if (account.deployed) console.log(JSON.stringify(Object.keys(account.secrets).map((name) => ({ name }))));
  else fail('Worker "sheaf" not found.');
} else if (command === 'deploy') {
  account.deployed = true;
  const report = { type: 'deploy', version: 1, targets: [account.url] };
  appendFileSync(process.env.WRANGLER_OUTPUT_FILE_PATH, `${JSON.stringify(report)}\n`);
} else if (command === 'secret bulk') {
  Object.assign(account.secrets, JSON.parse(readFileSync(0, 'utf8')));
} else {
  fail(`Unknown command: ${command}`);
}
writeFileSync(process.env.STAND_IN_ACCOUNT, JSON.stringify(account));
