import { ALLOWED, type Need, type Role } from '../core/access';
import { SheafError } from '../core/errors';
import type { Caller } from './caller';

// Every decision on what a token may do. Spaces need none: a request can't name one.

const ASK_THE_OWNER = "Ask an admin of the space or the server's owner for a wider token.";

const NARROW_ROLES: Partial<Record<Role, string>> = {
  reader: 'This token can only read.',
  sync: 'This token can only sync and read.',
  proxy: 'This token works only on the proxy.',
};

export function may({ grant }: Caller, need: Need): boolean {
  return ALLOWED[grant.role].includes(need);
}

export function mayOpen({ grant }: Caller, project: string): boolean {
  return grant.projects?.includes(project) ?? true;
}

export function needOfTool({ needs, readOnly }: { needs?: Need; readOnly: boolean }): Need {
  return needs ?? (readOnly ? 'read' : 'write');
}

/** The project that a request means when it names none and its token opens only one. */
export function soleProjectOf({ grant }: Caller): string | undefined {
  return grant.projects?.length === 1 ? grant.projects[0] : undefined;
}

export function checkNeed(caller: Caller, need: Need): void {
  if (may(caller, need)) return;
  const narrow = NARROW_ROLES[caller.grant.role];
  const who = need === 'owner' ? "the server's owner" : 'an admin of the space';
  throw new SheafError('forbidden', `${narrow ?? `Only ${who} can do this.`} ${ASK_THE_OWNER}`);
}

export function checkProject(caller: Caller, project: string): void {
  if (mayOpen(caller, project)) return;
  throw new SheafError(
    'forbidden',
    `This token does not open the project "${project.slice(0, 200)}". Name one that it does (${caller.grant.projects?.join(', ')}), or ask the server's owner for a wider token.`,
  );
}

export function checkAllProjects({ grant }: Caller): void {
  if (grant.projects === null) return;
  throw new SheafError(
    'forbidden',
    `This token is limited to some projects, and this route covers the whole space. ${ASK_THE_OWNER}`,
  );
}
