import { SheafError } from '../../worker/core/errors';
import { ask } from '../system/terminal/question';

interface Account {
  id: string;
  name: string;
}

/** npx and wrangler may print a notice before the JSON of `whoami`. */
function accountsIn(whoami: string): Account[] {
  const json = /^\{.*^\}/ms.exec(whoami)?.[0];
  return (json && JSON.parse(json).accounts) || [];
}

async function askWhich(accounts: Account[]): Promise<string> {
  for (const [index, { name, id }] of accounts.entries()) console.error(`${index + 1}. ${name} (${id})`);
  const answer = await ask('Deploy to which Cloudflare account? ');
  return accounts[Number(answer) - 1]?.id ?? answer;
}

/**
 * The id of the account that `named` or the person picks, or nothing where wrangler needs no telling. Wrangler
 * can't ask for itself, because Sheaf reads its output and writes secrets to its input.
 */
export async function chooseAccount(whoami: string, named: string | undefined): Promise<string | undefined> {
  const accounts = accountsIn(whoami);
  if (named === undefined && (accounts.length < 2 || process.env.CLOUDFLARE_ACCOUNT_ID)) return undefined;
  const wanted = named ?? (process.stdin.isTTY ? await askWhich(accounts) : undefined);
  const [account, ...namesakes] = accounts.filter(({ id, name }) => id === wanted || name === wanted);
  if (account && namesakes.length === 0) return account.id;
  const problem = wanted ? `"${wanted}" does not name one of your` : 'You have several';
  const choices = accounts.map(({ id, name }) => `\n  ${id}  ${name}`).join('');
  throw new SheafError(
    'invalid',
    `${problem} Cloudflare accounts. Run \`sheaf deploy --account ID\` with one of these:${choices}`,
  );
}
