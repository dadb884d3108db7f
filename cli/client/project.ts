import type { GraphPage, RecordKind } from '../../worker/core/graph-records';
import type { ProjectSettings } from '../../worker/core/project-settings';
import type {
  Census,
  CheckoutStatus,
  Difference,
  Holdings,
  SnapshotChange,
  SnapshotReceipt,
} from '../../worker/core/sync';
import type { ToolReply } from '../../worker/tools/tool';
import { type RequestOptions, request, type Server } from './connection';
import { headersOf } from './origin';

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

  call(tool: string, args: object, headers?: Record<string, string>): Promise<ToolReply> {
    return this.request('POST', `/tools/${tool}`, { json: args, headers });
  }

  async checkouts(): Promise<CheckoutStatus[]> {
    return (await this.request<{ checkouts: CheckoutStatus[] }>('GET', '/checkouts')).checkouts;
  }

  census(root: string): Promise<Census> {
    return this.request('GET', '/census', { headers: headersOf({ cwd: root }) });
  }

  /** One page of the graph of the checkout at `cwd`. */
  graphPage(
    cwd: string,
    query: { kinds?: RecordKind[]; glob?: string; cursor?: string },
  ): Promise<GraphPage> {
    return this.request('POST', '/graph', { json: query, headers: headersOf({ cwd }) });
  }

  settings(): Promise<ProjectSettings> {
    return this.request('GET', '/settings');
  }

  changeSettings(change: Partial<ProjectSettings>): Promise<ProjectSettings> {
    return this.request('PATCH', '/settings', { json: change });
  }

  holdings(keys: string[]): Promise<Holdings> {
    return this.request('POST', '/facts/missing', { json: { keys } });
  }

  async addFacts(lines: string[]): Promise<void> {
    await this.request('POST', '/facts', { text: lines.join('\n') });
  }

  changeSnapshot(checkout: string, change: SnapshotChange): Promise<SnapshotReceipt> {
    return this.request('PUT', `/checkouts/${checkout}`, { json: change });
  }

  async setDifference(checkout: string, difference: Difference): Promise<void> {
    await this.request('PUT', `/checkouts/${checkout}/difference`, { json: difference });
  }

  async removeCheckout(checkout: string): Promise<void> {
    await this.request('DELETE', `/checkouts/${checkout}`);
  }

  linkUrl(checkout: string): string {
    return `${this.server.url.replace(/^http/, 'ws')}/api/projects/${encodeURIComponent(this.name)}/checkouts/${checkout}/link`;
  }
}
