import { camelCase } from '../../worker/core/casing';
import { SheafError } from '../../worker/core/errors';
import { headerSafe } from '../../worker/core/header-safe';
import { type Server, unreachable } from '../client/connection';
import { addDocument, pinDocument } from '../client/documents';
import { ProjectClient } from '../client/project';
import type { ChatOptions, ChatRequest } from './chat';
import { DIALECTS, type Dialect } from './dialects';
import type { DocumentOptions, ProjectOptions, SheafOptions, StoredDocument } from './options';
import type { Project } from './project';
import { openStream, readReply, refuseFailure } from './replies';

/** The build fills it in from the registry, which would bring the tokenizer's vocabulary into every app. */
declare const SHEAF_TOOL_NAMES: string[];

/** What the projects of one `Sheaf` share. */
export interface Client extends Pick<SheafOptions, 'provider' | 'apiKey' | 'mode'> {
  server(): Promise<Server>;
}

/** The state behind a `Project`. */
export class Handle {
  name: string;
  session: string;
  /** The folder last synced, which tells the tools which checkout is meant. */
  cwd: string | undefined;
  readonly #client: Client;
  readonly #mode: string;
  /** What names the end user, on every request. */
  readonly #headers: Record<string, string>;

  constructor(client: Client, name: string, { user, session, mode }: ProjectOptions) {
    // A blank id would put that user's words among the app's own.
    if (user !== undefined && (typeof user !== 'string' || !user.trim())) {
      throw new SheafError(
        'invalid',
        "`user` must be a string that is not blank. Give your app's id for them, or leave it out.",
      );
    }
    if (typeof name !== 'string' || !name.trim()) {
      throw new SheafError('invalid', "A project needs a name. Give one, as in sheaf.project('dashboard').");
    }
    this.#client = client;
    this.#mode = mode ?? client.mode ?? 'window';
    this.#headers = user ? { 'x-sheaf-user': encodeURIComponent(user) } : {};
    this.name = name;
    this.session = session ?? crypto.randomUUID();
  }

  async connect(): Promise<ProjectClient> {
    return new ProjectClient({ ...(await this.#client.server()), headers: this.#headers }, this.name);
  }

  async call(tool: string, input: object = {}): Promise<unknown> {
    const reply = await (await this.connect()).call(tool, { cwd: this.cwd, session: this.session, ...input });
    if (tool === 'end_session') this.session = crypto.randomUUID();
    if (tool === 'switch_project' && 'project' in input) this.name = String(input.project).trim();
    return reply;
  }

  async addDocument(
    document: { name: string; text: string },
    { pin = true }: DocumentOptions = {},
  ): Promise<StoredDocument> {
    if (typeof document === 'string') {
      throw new SheafError(
        'invalid',
        'There are no files outside Node. Pass the document as { name, text }.',
      );
    }
    const project = await this.connect();
    const { name, tokens, outcome } = await addDocument(project, document);
    if (pin) await pinDocument(project, name, this.session);
    return { name, tokens, outcome };
  }

  /** The public face of this handle. */
  project(): Project {
    const tools = SHEAF_TOOL_NAMES.map((tool) => [
      camelCase(tool),
      (input?: object) => this.call(tool, input),
    ]);
    const methods: Pick<Project, 'chat' | 'stream' | 'addDocument'> = {
      chat: async (request, options) => {
        if (request?.stream) {
          throw new SheafError('invalid', 'chat() returns a whole reply. Call stream() for a stream.');
        }
        return readReply(await this.#send(request, options), this.#dialect());
      },
      stream: async (request, options) =>
        openStream(await this.#send({ ...request, stream: true }, options), this.#dialect(), options?.signal),
      addDocument: (document, options) => this.addDocument(document, options),
    };
    return Object.defineProperties(
      { ...Object.fromEntries(tools), ...methods },
      {
        name: { get: () => this.name, enumerable: true },
        session: { get: () => this.session, enumerable: true },
      },
    );
  }

  #dialect(): Dialect {
    const { provider } = this.#client;
    if (provider && Object.hasOwn(DIALECTS, provider)) return DIALECTS[provider];
    throw new SheafError(
      'invalid',
      `To chat, give new Sheaf() a provider: ${Object.keys(DIALECTS).join(', ')}.`,
    );
  }

  async #send(request: ChatRequest, { signal, headers }: ChatOptions = {}): Promise<Response> {
    const dialect = this.#dialect();
    if (!Array.isArray(request?.messages)) {
      throw new SheafError('invalid', 'A chat needs `messages`. Give the conversation so far as a list.');
    }
    const { url, token, fetch: send = fetch } = await this.#client.server();
    const response = await send(url + dialect.path, {
      method: 'POST',
      signal,
      body: JSON.stringify(dialect.body(request)),
      headers: {
        'content-type': 'application/json',
        ...dialect.headers(this.#client.apiKey),
        ...headers,
        ...this.#headers,
        'x-sheaf-token': headerSafe(token),
        'x-sheaf-project': encodeURIComponent(this.name),
        'x-sheaf-session': encodeURIComponent(this.session),
        'x-sheaf-mode': this.#mode,
      },
    }).catch((error: Error) => {
      signal?.throwIfAborted();
      throw unreachable(url, error);
    });
    await refuseFailure(response);
    return response;
  }
}
