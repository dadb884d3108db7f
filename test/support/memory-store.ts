import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll } from 'vitest';
import { mockEmbedder } from './embedder';
import { installation } from './sheaf';

// One suite for every database. CI names a real Postgres through .ci/with-postgres.
export const DATABASES = [
  { name: 'PGlite', url: undefined },
  ...(process.env.TEST_POSTGRES_URL ? [{ name: 'Postgres', url: process.env.TEST_POSTGRES_URL }] : []),
];

export const NOTHING = 'Nothing is known about this.';
export const chatter = (count) =>
  Array.from({ length: count }, (_, at) => `Step ${at} of the chore${at} is done.`);

/** A server on the database at `url`, with a mock embedder, for the length of the calling suite. */
export async function memoryStore(url) {
  const embedder = await mockEmbedder();
  const sheaf = installation({
    SHEAF_DB_URL: url,
    SHEAF_EMBEDDING_MODEL: 'openai/narrow',
    SHEAF_EMBEDDING_URL: embedder.url,
    SHEAF_EMBEDDING_KEY: 'made-up',
  });

  beforeAll(() => sheaf.up());
  afterEach(() => {
    embedder.fail = () => undefined;
    embedder.omits = () => false;
  });
  afterAll(async () => {
    await sheaf.stop();
    embedder.close();
  });

  /** A project of its own, as the owner or the holder of `token` sees it. */
  function project(name = randomUUID(), token = sheaf.token()) {
    const api = async (path, body?, headers = {}) => {
      const options = { body, headers: { authorization: `Bearer ${token}`, ...headers } };
      const reply = await (await sheaf.fetch(`/api/projects/${name}${path}`, options)).json();
      if (reply.error) throw new Error(reply.error.message);
      return reply;
    };
    const context = async (args) => (await api('/tools/get_project_context', args)).text;
    return {
      name,
      api,
      context,
      ask: (task, budget?) => context({ task, budget }),
      save: async (text, args = {}) => (await api('/tools/save_context', { text, ...args })).data,
      list: async (query = '') => (await api(`/memories?${query}`)).memories,
      forget: (selection) => api('/memories/forget', selection),
      run: (...args) => sheaf.text([...args, '--project', name]),
      /** Stores turns that alternate between the user and the assistant. */
      say(session, texts, timestamp = '2026-03-02T10:00:00Z') {
        const turns = texts.map((content, at) => ({
          role: at % 2 ? 'assistant' : 'user',
          content,
          timestamp,
        }));
        const body = turns.map((turn) => JSON.stringify(turn)).join('\n');
        return api('/transcripts', body, { 'x-sheaf-session': `${name}-${session}` });
      },
      async embedded() {
        for (;;) {
          const status = await api('/memory/status?wait');
          if (status.pending === 0 || status.stalled) return status;
        }
      },
    };
  }

  return { embedder, sheaf, project };
}
