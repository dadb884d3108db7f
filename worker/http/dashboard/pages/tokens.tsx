import * as z from 'zod';
import type { Caller } from '../../../access/caller';
import { keyringObject } from '../../../access/object';
import { findSigner, findToken, isOwnersBrowser } from '../../../access/tickets';
import { BROWSER_LABEL, createToken, revokeToken } from '../../../access/tokens';
import { ALLOWED, Role, type TokenRecord } from '../../../core/access';
import { LIMITS } from '../../../core/limits';
import { PersonName } from '../../../core/names';
import type { Page } from '../layout';
import { Card, Confirm, Snippet, Table, type View, When } from '../parts';
import { checked, orMissing, type Visit } from '../visit';

// These forms act with the rights of the token that signed the browser in, which the cookie alone lacks.

const ROLES: Partial<Record<Role, string>> = {
  member: 'member: reads and writes',
  reader: 'reader: only reads',
  sync: 'sync: syncs code and reads',
  proxy: 'proxy: only uses the proxy',
  admin: 'admin: also manages tokens',
};
const LIFETIMES = { '90 days': 90, '7 days': 7, '30 days': 30, 'a year': 365, 'until it is revoked': 0 };

/** The page's script fills it in. */
const KEY = <input type="hidden" name="key" />;

interface Tokens {
  tokens: TokenRecord[];
  /** The token in this browser's cookie. */
  own?: TokenRecord;
}

export async function readTokens({ context: { env }, token, api }: Visit): Promise<Tokens> {
  const own = await findToken(env, token);
  const tokens = isOwnersBrowser(own)
    ? await keyringObject(env).tokens()
    : (await api<Tokens>('/tokens')).tokens;
  return { tokens, own };
}

function NewTokenForm({ visit }: { visit: Visit }): View {
  const { may, me, project } = visit;
  const roles = Object.entries(ROLES).filter(([role]) => ALLOWED[role as Role].every(may));
  return (
    <form method="post" action={visit.href('token')} class="row">
      {KEY}
      {may('admin') && (
        <label>
          Teammate's name
          <input name="person" required maxlength={LIMITS.nameCharacters} />
        </label>
      )}
      <label>
        Role
        <select name="role">
          {roles.map(([role, meaning]) => (
            <option value={role}>{meaning}</option>
          ))}
        </select>
      </label>
      <label>
        Projects
        <select name="only">
          <option value="">{me.projects ? 'all of yours' : 'all'}</option>
          <option value="yes">only {project}</option>
        </select>
      </label>
      <label>
        Lasts
        <select name="days">
          {Object.entries(LIFETIMES).map(([name, days]) => (
            <option value={days}>{name}</option>
          ))}
        </select>
      </label>
      <button type="submit" class="primary">
        {may('admin') ? 'Make a token' : 'Make yourself a token'}
      </button>
    </form>
  );
}

export function TokenCards({ tokens, own, visit }: Tokens & { visit: Visit }): View {
  const holderOf = ({ person, space }: TokenRecord): string =>
    space === visit.me.space ? person : `${person} in ${space}`;
  const ending = (token: TokenRecord, name: string, warning: string): View | false =>
    (visit.may('admin') || [token.id, token.parent].includes(own?.parent ?? own?.id ?? '')) && (
      <Confirm name={name} action={visit.href('revoke', { id: token.id })}>
        {KEY}
        {token.id === own?.parent ? 'You signed in with it, so this signs you out.' : warning}
      </Confirm>
    );
  const expiry = ({ expiresAt }: TokenRecord): View | string =>
    expiresAt ? <When at={expiresAt} /> : 'never';
  const given = tokens
    .filter(({ label }) => label !== BROWSER_LABEL)
    .map((token) => [
      holderOf(token),
      token.role,
      token.projects?.join(', ') ?? 'all',
      token.label ?? '',
      <code>{token.id}</code>,
      expiry(token),
      ending(token, 'Revoke', 'It stops working, and so do the tokens made with it.'),
    ]);
  const signIns = tokens
    .filter(({ label }) => label === BROWSER_LABEL)
    .map((token) => [
      holderOf(token),
      <When at={token.createdAt} />,
      expiry(token),
      token.id === own?.id ? 'this browser' : ending(token, 'End', 'That browser is signed out.'),
    ]);
  return (
    <>
      <Card title="Tokens">
        {given.length > 0 && (
          <Table head={['Acts as', 'Role', 'Projects', 'For', 'Id', 'Expires', '']} rows={given} />
        )}
        <NewTokenForm visit={visit} />
      </Card>
      <Card title="Browser sign-ins">
        <Table head={['Who', 'Since', 'Ends', '']} rows={signIns} />
      </Card>
    </>
  );
}

function signerOf({ context, token }: Visit, form: URLSearchParams): Promise<Caller> {
  return findSigner(context.env, token, form.get('key') ?? '');
}

export async function giveToken(visit: Visit, form: URLSearchParams): Promise<Page> {
  const { context, origin, project } = visit;
  const holder = visit.may('admin')
    ? {
        person: checked(
          PersonName,
          form.get('person'),
          `A token needs the name of whom it is for, in at most ${LIMITS.nameCharacters} characters.`,
        ),
      }
    : { self: true };
  const days = checked(
    z.literal(Object.values(LIFETIMES)),
    Number(form.get('days') ?? NaN),
    'Choose how long the token lasts.',
  );
  const { token, person, role } = await createToken(context.env, await signerOf(visit, form), {
    ...holder,
    role: checked(Role.exclude(['owner']), form.get('role'), 'Choose one of the roles that the form offers.'),
    projects: form.get('only') ? [project] : undefined,
    seconds: days * 86_400 || undefined,
  });
  const body = (
    <>
      <section class="card">
        <Snippet title="The token" text={token} />
        {role !== 'proxy' && <Snippet title="Where to enter it" text={`sheaf login ${origin}`} />}
      </section>
      <a href={visit.href('setup')}>Back to Set-up</a>
    </>
  );
  const lead = `Its role is ${role}. Copy it now, because it is shown only this once.`;
  return { title: `A token for ${person}`, section: 'setup', lead, body };
}

export async function endToken(visit: Visit, form: URLSearchParams): Promise<string> {
  const revoking = revokeToken(visit.context.env, await signerOf(visit, form), visit.query.id ?? '');
  await orMissing(revoking, 'That token has already ended, or is not yours to end.');
  return visit.href('setup', { revoked: 'yes' });
}
