import { digest } from './hash';

function namesOf(path: string): string[] {
  return path.normalize().split(/[\\/]/).filter(Boolean);
}

/** How a server knows a folder that is off. It is not told the name, which may itself be private. */
export function folderKey(path: string): Promise<string> {
  return digest('off', ...namesOf(path));
}

/** Whether `path` is in one of the folders with these keys. */
export async function isInFolders(path: string, keys: string[]): Promise<boolean> {
  const names = namesOf(path);
  const above = Array.from({ length: names.length + 1 }, (_, depth) => names.slice(0, depth).join('/'));
  return (await Promise.all(above.map(folderKey))).some((key) => keys.includes(key));
}
