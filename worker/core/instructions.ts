/** Codex shows only about the first 250 characters, so these lines stand alone. */
const OPENING = [
  'Use Sheaf before grep, cat and find. Start: get_project_context(task:"fix login").',
  'Find: search(query:"parseUrl"). Source: read(paths:["a.ts#Class.fn"]).',
  'Callers: graph(relation:"callers",target:"parseUrl"). After changes: review().',
].join(' ');

const REST = [
  'Give get_project_context the whole task or error report. It returns the source to change, with callers, route and tests, so go on to the change.',
  'Source in a reply or in <sheaf-code> is current, and each line follows its number: do not read it again. Read all else you need in one call.',
  'search takes plain words too, context:3 as rg -C, and expand:1 for the best body.',
  'Name a symbol as name, Class.name, file#name, file:line or a route: "PUT /items/7". Paths start at the repo root.',
  'A list says what it could not see, and matches marked "as text" need a look.',
  'Before you finish, run review, mend what it says is left behind, and run the tests it names.',
  'budget caps a reply in tokens: raise it rather than call twice. detail: minimal gives places, full adds source.',
  'glob filters files, and !glob excludes.',
  'Save each decision with its reason: save_context(text).',
].join(' ');

const EDITING =
  'Source lines start with anchors such as 12:key. Pass them to edit, and continue from the fresh anchors it returns.';

/** What an agent is told about Sheaf: by the MCP server, and in the passage that `install` writes. */
export function instructions({ editing }: { editing: boolean }): string {
  return [OPENING, REST, ...(editing ? [EDITING] : [])].join('\n');
}
