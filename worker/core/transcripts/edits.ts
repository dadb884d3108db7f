import { pathWithin } from '../folders';
import { fieldsOf, stringOf } from './format';

const EDITING_TOOL =
  /^(?:(?:multi_?|notebook_?)?edit(?:_file|_?notebook)?|write(?:_file)?|str_?replace|search_replace|delete(?:_file)?|mcp__sheaf__edit)$/i;
const PATH_FIELDS = ['file_path', 'notebook_path', 'target_file', 'path'];

// Inside a script or JSON arguments, a patch's line ends are still escaped.
const PATCHED_FILE = /\*\*\* (?:(?:Add|Update|Delete) File|Move to): ((?:[^\n"`\\]|\\\\){1,500})/g;

/** The files that a patch in Codex's format names. */
export function filesInPatch(patch: unknown): string[] {
  if (typeof patch !== 'string' || !patch.includes('*** Begin Patch')) return [];
  return [...patch.matchAll(PATCHED_FILE)].map(([, path = '']) => path.trim());
}

/** The files that the tool calls in a message's content edit. */
export function editedFiles(content: unknown): string[] {
  if (!Array.isArray(content)) return [];
  return content.map(fieldsOf).flatMap(({ name, input }) => {
    if (!EDITING_TOOL.test(stringOf(name) ?? '')) return filesInPatch(input);
    const { edits } = fieldsOf(input);
    const targets = [input, ...(Array.isArray(edits) ? edits : [])].map(fieldsOf);
    return targets.flatMap((target) => PATH_FIELDS.flatMap((field) => stringOf(target[field]) ?? []));
  });
}

/** `path` from the folder `root`, or as it is when it lies elsewhere. */
export function relativeTo(root: string | undefined, path: string): string {
  return (root && pathWithin(root, path)) || path.replaceAll('\\', '/');
}
