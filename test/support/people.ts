/** Someone who calls a project's API with their own token, and perhaps for an end user. */
export function actor(sheaf, project: () => string, token: string, user?: string) {
  const headers = { authorization: `Bearer ${token}`, ...(user && { 'x-sheaf-user': user }) };
  const api = async (path, body?, more = {}) => {
    const options = { body, headers: { ...headers, ...more } };
    const reply = await (await sheaf.fetch(`/api/projects/${project()}${path}`, options)).json();
    if (reply.error) throw Object.assign(new Error(reply.error.message), reply.error);
    return reply;
  };
  const list = async (query = '') => (await api(`/memories?limit=1000&${query}`)).memories;
  return {
    token,
    api,
    list,
    texts: async (query?) => (await list(query)).map(({ text }) => text).sort(),
    save: async (text, more = {}) => (await api('/tools/save_context', { text, ...more })).data,
    recall: async (task) => (await api('/tools/get_project_context', { task })).text,
    forget: (which) => api('/memories/forget', which),
    restore: (id) => api(`/memories/${id}/restore`, {}),
    /** Says these turns in a session, which then ends. */
    talk(session, ...texts) {
      const turns = texts.map((content, at) =>
        JSON.stringify({ role: at % 2 ? 'assistant' : 'user', content }),
      );
      return api('/transcripts?event=end', turns.join('\n'), { 'x-sheaf-session': session });
    },
    async exported() {
      const records = [];
      for (let cursor = ''; cursor !== undefined; ) {
        const page = await api(`/export?cursor=${encodeURIComponent(cursor)}`);
        records.push(...page.records);
        cursor = page.next;
      }
      return records;
    },
    /** Runs a command that must succeed. */
    run: (...args) =>
      sheaf.text([...args, '--project', project()], { env: { SHEAF_URL: sheaf.url, SHEAF_TOKEN: token } }),
  };
}

export async function tokenFor(sheaf, terms: object, by = sheaf.token()): Promise<string> {
  const options = { body: terms, headers: { authorization: `Bearer ${by}` } };
  const reply = await (await sheaf.fetch('/api/tokens', options)).json();
  if (reply.error) throw new Error(reply.error.message);
  return reply.token;
}
