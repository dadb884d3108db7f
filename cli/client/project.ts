import type { CheckoutStatus, SnapshotChange } from '../../worker/core/sync';
import { type Ingested, writeTranscript } from '../../worker/core/transcripts';
import type { Turn } from '../../worker/core/transcripts/format';
import type { ToolReply } from '../../worker/tools/tool';
import { type RequestOptions, request, type Server } from './connection';

const TURNS_PER_UPLOAD = 500;

/** One project on a server. */
export class ProjectClient {
  readonly server: Server;
  readonly name: string;

  constructor(server: Server, name: string) {
    this.server = server;
    this.name = name;
  }

  /** Calls a route under `/api/projects/{project}`. */
  request<Result>(method: string, path: string, options?: RequestOptions): Promise<Result> {
    return request(this.server, method, `/projects/${encodeURIComponent(this.name)}${path}`, options);
  }

  call(tool: string, args: object): Promise<ToolReply> {
    return this.request('POST', `/tools/${tool}`, { json: args });
  }

  /** Returns how many passages were new. */
  async ingest(turns: Turn[]): Promise<number> {
    let stored = 0;
    for (let start = 0; start < turns.length; start += TURNS_PER_UPLOAD) {
      const text = writeTranscript(turns.slice(start, start + TURNS_PER_UPLOAD));
      stored += (await this.request<Ingested>('POST', '/transcripts', { text })).stored;
    }
    return stored;
  }

  async checkouts(): Promise<CheckoutStatus[]> {
    return (await this.request<{ checkouts: CheckoutStatus[] }>('GET', '/checkouts')).checkouts;
  }

  async missingFacts(keys: string[]): Promise<string[]> {
    return (await this.request<{ missing: string[] }>('POST', '/facts/missing', { json: { keys } })).missing;
  }

  async addFacts(entries: { key: string; facts: string }[]): Promise<void> {
    await this.request('POST', '/facts', {
      text: entries.map(({ key, facts }) => `${key} ${facts}`).join('\n'),
    });
  }

  async changeSnapshot(checkout: string, change: SnapshotChange): Promise<void> {
    await this.request('PUT', `/checkouts/${checkout}`, { json: change });
  }

  linkUrl(checkout: string): string {
    return `${this.server.url.replace(/^http/, 'ws')}/api/projects/${encodeURIComponent(this.name)}/checkouts/${checkout}/link`;
  }
}
