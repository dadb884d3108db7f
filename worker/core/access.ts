import * as z from 'zod';
import { LIMITS } from './limits';
import { PersonName, ProjectName, SpaceName } from './names';

/** What a route or tool asks of a token. `sync` changes code, and `write` memory. `admin` is over one space, `owner` over the server. */
export type Need = 'read' | 'sync' | 'write' | 'proxy' | 'admin' | 'owner';

export const Role = z.enum(['owner', 'admin', 'member', 'sync', 'reader', 'proxy']);
export type Role = z.infer<typeof Role>;

export const ALLOWED: Record<Role, Need[]> = {
  owner: ['read', 'sync', 'write', 'proxy', 'admin', 'owner'],
  admin: ['read', 'sync', 'write', 'proxy', 'admin'],
  member: ['read', 'sync', 'write', 'proxy'],
  sync: ['read', 'sync'],
  reader: ['read'],
  proxy: ['proxy'],
};

export const TokenRequest = z.strictObject({
  space: SpaceName.optional().describe("The space it opens, made if new. Default: the caller's."),
  person: PersonName.optional().describe('Whom it acts as. Default: a new person.'),
  self: z.boolean().optional().describe("Act as the caller, and end with the caller's token."),
  role: Role.optional().describe("Default: the caller's with `self`, admin in a new space, else member."),
  projects: z.array(ProjectName).min(1).max(LIMITS.projectsPerToken).optional().describe('Default: all.'),
  seconds: z.int().min(1).max(LIMITS.tokenSeconds).optional().describe('Its lifetime. Default: no end.'),
  label: z.string().max(LIMITS.nameCharacters).optional().describe('What it is for.'),
});
export type TokenRequest = z.infer<typeof TokenRequest>;

/** All that is kept of a token, beside its hash. Times are in milliseconds since 1970. */
export const TokenRecord = z.object({
  id: z.string(),
  space: z.string(),
  person: z.string(),
  role: Role,
  projects: z.array(z.string()).nullable(),
  label: z.string().nullable(),
  parent: z.string().nullable().describe('The token that made it, and that it ends with.'),
  createdAt: z.number(),
  expiresAt: z.number().nullable(),
});
export type TokenRecord = z.infer<typeof TokenRecord>;

export const NewToken = TokenRecord.extend({ token: z.string().describe('Shown only this once.') });
export type NewToken = z.infer<typeof NewToken>;

export const TokenHolder = TokenRecord.pick({ space: true, person: true, role: true, projects: true });
export type TokenHolder = z.infer<typeof TokenHolder>;
