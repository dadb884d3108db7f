import { folderOf, foldersAbove, joinPath } from '../paths';
import type { Snapshot } from '../snapshot';
import type { ImportRules } from './rules';

function moduleAt(path: string, snapshot: Snapshot): string | undefined {
  return [joinPath(path, '__init__.py'), `${path}.py`].find((candidate) => snapshot.has(candidate));
}

export const python: ImportRules = {
  locate(specifier, importer, snapshot) {
    const dots = specifier.length - specifier.replace(/^\.+/, '').length;
    const path = specifier.slice(dots).replaceAll('.', '/');
    if (dots > 0) return moduleAt(joinPath(folderOf(importer), '../'.repeat(dots - 1), path), snapshot);
    return foldersAbove(importer)
      .filter((folder) => !snapshot.has(joinPath(folder, '__init__.py')))
      .flatMap((root) => [joinPath(root, path), joinPath(root, 'src', path)])
      .map((candidate) => moduleAt(candidate, snapshot))
      .find(Boolean);
  },

  submodule: (module, name, snapshot) =>
    module.endsWith('__init__.py') ? moduleAt(joinPath(folderOf(module), name), snapshot) : undefined,
};
