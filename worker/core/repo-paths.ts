/** The folder of a path in a snapshot. The root is the empty string. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), 0));
}

export function joinPath(...parts: string[]): string {
  const segments: string[] = [];
  for (const segment of parts.join('/').split('/')) {
    if (segment === '..' && segments.length > 0 && segments.at(-1) !== '..') segments.pop();
    else if (segment !== '' && segment !== '.') segments.push(segment);
  }
  return segments.join('/');
}

/** The folders that hold `path`, nearest first, down to the root. */
export function foldersAbove(path: string): string[] {
  const folder = folderOf(path);
  return folder === '' ? [''] : [folder, ...foldersAbove(folder)];
}

function sharedLength(left: string, right: string): number {
  let length = 0;
  for (let at = 0; at < left.length && left[at] === right[at]; at++) if (left[at] === '/') length = at + 1;
  return left === right ? left.length : length;
}

/** `items` in order of how much of their path they share with `path`. */
export function nearest<Item>(items: Item[], path: string, pathOf: (item: Item) => string): Item[] {
  if (items.length < 2) return items;
  return items.toSorted(
    (left, right) => sharedLength(pathOf(right), path) - sharedLength(pathOf(left), path),
  );
}
