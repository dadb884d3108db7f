import type { NewToken, TokenHolder, TokenRecord, TokenRequest } from '../../worker/core/access';
import { request, type Server } from './connection';

export function whoAmI(server: Server, signal?: AbortSignal): Promise<TokenHolder> {
  return request(server, 'GET', '/me', { signal });
}

export function createToken(server: Server, terms: TokenRequest): Promise<NewToken> {
  return request(server, 'POST', '/tokens', { json: terms });
}

export async function listTokens(server: Server): Promise<TokenRecord[]> {
  return (await request<{ tokens: TokenRecord[] }>(server, 'GET', '/tokens')).tokens;
}

export function revokeToken(server: Server, id: string): Promise<TokenRecord> {
  return request(server, 'DELETE', `/tokens/${encodeURIComponent(id)}`);
}

/** What signs one browser in to the dashboard. */
export async function createTicket(server: Server): Promise<string> {
  return (await request<{ ticket: string }>(server, 'POST', '/tickets')).ticket;
}
