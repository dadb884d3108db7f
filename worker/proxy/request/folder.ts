import type { Scope } from '../../access/scope';
import { isInFolders } from '../../core/off-folders';
import type { Conversation } from './conversation';

/** How Claude Code and Codex tell the model where it works, as that reads inside a JSON string. */
const STATED_FOLDER = /(?:[Ww]orking directory: |<cwd>)((?:[^"\\<]|\\\\|\\\/|\\u[\da-fA-F]{4}){1,1000})/g;
const MOST_STATED = 20;

function statedFolders({ text }: Conversation): string[] {
  const written = new Set(Array.from(text.matchAll(STATED_FOLDER), ([, folder]) => folder));
  // The body is valid JSON, and the pattern takes only whole escapes.
  return [...written].slice(0, MOST_STATED).map((folder) => JSON.parse(`"${folder}"`).trim());
}

/** Whether a request comes from a folder that is off, by its header, its session or its own words. */
export async function isFromOffFolder(
  { cwd, sessionCwd, offFolders = [] }: Scope,
  conversation: Conversation,
): Promise<boolean> {
  if (offFolders.length === 0) return false;
  for (const folder of [cwd ?? sessionCwd, ...statedFolders(conversation)]) {
    if (folder && (await isInFolders(folder, offFolders))) return true;
  }
  return false;
}
