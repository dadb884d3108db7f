import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { homePath, writePrivate } from '../local/home';
import { realPath } from '../local/places';
import type { Bookmark } from './reader';

/** A transcript on its way to one project of one server. */
export interface Route {
  destination: string;
  project: string;
  path: string;
}

function fileOf({ destination, project, path }: Route): string {
  const name = createHash('sha256')
    .update(JSON.stringify([destination, project, realPath(path)]))
    .digest('hex');
  return homePath('bookmarks', `${name.slice(0, 32)}.json`);
}

/** Losing a bookmark only costs time, because the server stores each turn once. */
export function loadBookmark(route: Route): Bookmark | undefined {
  try {
    const bookmark = JSON.parse(readFileSync(fileOf(route), 'utf8'));
    return Number.isSafeInteger(bookmark.offset) && bookmark.offset >= 0 && bookmark.state
      ? bookmark
      : undefined;
  } catch {
    return undefined;
  }
}

export function saveBookmark(route: Route, bookmark: Bookmark): void {
  writePrivate(fileOf(route), JSON.stringify(bookmark));
}
