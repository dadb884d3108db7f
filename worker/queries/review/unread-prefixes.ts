import { HOLE } from '../../core/address-facts';
import { addressKey, finalName } from '../../graph/names';
import { type Comparison, editsIn } from './comparison';

const NAMES_PREFIX = /prefix|base_?(url|path)|root_?(url|path)/i;

/** The changed files that may have given another value to a prefix that could not be read, and so moved its routes. */
export function findUnreadPrefixEdits(changed: string[], comparison: Comparison): string[] {
  const { snapshot, addresses } = comparison.current;
  if (changed.length === 0 || !addresses.all('route').some(({ name }) => name.includes(HOLE))) return [];
  const [mounting, names] = [new Set<string>(), new Set<string>()];
  for (const path of snapshot.defining(addressKey('mount'))) {
    const facts = snapshot.facts(path);
    for (const piece of facts?.mounts?.flatMap(({ prefix, isFallback }) => (isFallback ? [] : prefix)) ??
      []) {
      if (typeof piece === 'string' && !piece.includes(HOLE)) continue;
      mounting.add(path);
      const name = facts && typeof piece === 'number' && finalName(facts, piece);
      if (name) names.add(name);
    }
  }
  const sets = (path: string, text: string): boolean => {
    const [, assigned = ''] = /([\w$]+)\s*(?::[^=]*)?\+?=(?!=)/.exec(text) ?? [];
    return names.has(assigned) || (mounting.has(path) && NAMES_PREFIX.test(assigned));
  };
  return changed.filter((path) =>
    editsIn(comparison, path).some(({ removed, added }) => {
      const [before, after] = [removed, added].map((lines) =>
        lines
          .map(({ text }) => text.trim())
          .filter((text) => sets(path, text))
          .join('\n'),
      );
      return before !== after;
    }),
  );
}
