import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT: string = fileURLToPath(new URL('../..', import.meta.url));

export function inDist(...segments: string[]): string {
  return join(ROOT, 'dist', ...segments);
}

export function inModules(...segments: string[]): string {
  return join(ROOT, 'node_modules', ...segments);
}
