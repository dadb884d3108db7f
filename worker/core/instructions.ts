/** Codex shows only about the first 250 characters, so these lines stand alone. */
const OPENING = [
  'Use Sheaf before grep, cat and find. Start: get_project_context(task:"fix login").',
  'Find: search(query:"parseUrl"). Source: read(paths:["a.ts#Class.fn"]).',
  'Callers: graph(relation:"callers",target:"parseUrl"). After changes: review().',
].join(' ');

const REST = [
  'Name a symbol as name, Class.name, file#name or file:line. Paths start at the repo root.',
  'budget caps a reply in tokens. detail: minimal gives places, standard adds signatures, full adds source.',
  'glob filters files, and !glob excludes.',
  'Save each decision with its reason: save_context(text).',
].join(' ');

const EDITING =
  'read shows line anchors such as 12:key. Pass them to edit, and continue from the fresh anchors it returns.';

/** What an agent is told about Sheaf: by the MCP server, and in the passage that `install` writes. */
export function instructions({ editing }: { editing: boolean }): string {
  return [OPENING, REST, ...(editing ? [EDITING] : [])].join('\n');
}
