// Keys that are gone: those of settings and translations, of constant objects, and a component's props.
import { escapeRegex, usageOf, type WordMatch } from '../../core/word-search';
import { append } from '../../graph/file-index';
import { isDistinctive } from '../text-net';
import { type Comparison, holderAt, linesOf } from './comparison';
import { isInert, kebabCase } from './name-traces';
import type { Trace } from './text-leftovers';

const KEY = /(?:^|[{,;])\s*["':]?([\p{L}_$][\p{L}\p{N}_$]*)["']?\??(?:\s*:(?!:)|\s*=>)/gu;
const TRANSLATION =
  /(^|\/)(locales?|lang|i18n|l10n|translations|messages)\/.*\.(json[c5]?|ya?ml|toml|properties)$/i;
/** The others fall back on it, and lag behind it. */
const FIRST_LANGUAGE = /[/._-]en([-_]US)?[/.]/i;

export function isTranslation(path: string): boolean {
  return TRANSLATION.test(path);
}

function isInCode(comparison: Comparison, match: WordMatch): boolean {
  return usageOf(match.path) === 'code' && !isInert(comparison, match);
}

function tracesOfSettings(path: string, comparison: Comparison): Trace[] {
  const { old, current, diffs } = comparison;
  if (isTranslation(path) ? !FIRST_LANGUAGE.test(path) : usageOf(path) !== 'settings') return [];
  const kept = new Set(current.symbolsIn(path).map(({ qualifiedName }) => qualifiedName));
  const removed = new Set(linesOf(comparison, path, 'removed').map(({ line }) => line));
  const keys = old.symbolsIn(path).filter(({ kind }) => kind === 'key');
  const parents = new Set(keys.map(({ parent }) => parent));
  const isElsewhere = (name: string, whole: string): boolean =>
    current.snapshot
      .defining(name)
      .some(
        (other) =>
          (!isTranslation(other) || FIRST_LANGUAGE.test(other)) &&
          current.symbolsIn(other).some(({ qualifiedName }) => qualifiedName === whole),
      );
  return keys
    .filter(
      ({ index, qualifiedName, line }) =>
        !parents.has(index) && !kept.has(qualifiedName) && (removed.has(line) || !diffs.has(path)),
    )
    .filter(({ name, qualifiedName }) => isDistinctive(qualifiedName) && !isElsewhere(name, qualifiedName))
    .map(({ qualifiedName }) => {
      const word = qualifiedName.replace(/^en\./, '');
      const quoted = new RegExp(String.raw`["'\x60{:]${escapeRegex(word)}["'\x60}:]`);
      const judge = (match: WordMatch): 'high' | 'medium' | undefined => {
        if (!isInCode(comparison, match)) return undefined;
        return word.includes('.') && quoted.test(match.text) ? 'high' : 'medium';
      };
      return { label: `the key ${word}`, path, words: [word], judge };
    });
}

/** The keys that the diff takes out of each constant, or out of a component, and does not put back. */
function lostKeysOf(path: string, comparison: Comparison): Map<number, string[]> {
  const added = new Set(
    linesOf(comparison, path, 'added').flatMap(({ text }) => [...text.matchAll(KEY)].map(([, key]) => key)),
  );
  const lost = new Map<number, string[]>();
  for (const { line, text } of linesOf(comparison, path, 'removed')) {
    const holder = holderAt(comparison.old, path, line, () => true);
    if (holder?.kind !== 'constant' && holder?.kind !== 'component') continue;
    for (const [, key = ''] of text.matchAll(KEY))
      if (!added.has(key) && key !== holder.name) append(lost, holder.index, key);
  }
  return lost;
}

/** A prop is looked for this many lines below the start of its tag. */
const LONGEST_TAG = 12;

const foldedTag = (name: string): string => name.replaceAll('-', '').toLowerCase();

function traceOfProp(path: string, component: string, key: string, comparison: Comparison): Trace {
  const { old } = comparison;
  const tag = foldedTag(component);
  const judge = (match: WordMatch): 'medium' | undefined => {
    const isAttribute = new RegExp(String.raw`(?:^|\s)(?:v-bind|v-model)?:?${escapeRegex(match.word)}=`).test(
      match.text,
    );
    const isUse = (edge: { path: string; line: number }): boolean =>
      edge.path === match.path && edge.line <= match.line && match.line - edge.line < LONGEST_TAG;
    const symbol = old.symbolsIn(path).find(({ kind }) => kind === 'component');
    const otherTag = /<([\w-]+)/.exec(match.text)?.[1];
    if (otherTag && !foldedTag(otherTag).endsWith(tag)) return undefined;
    return isAttribute && symbol && old.edgesTo(symbol).some(isUse) ? 'medium' : undefined;
  };
  return {
    label: `the prop ${key} of ${component}`,
    path,
    words: [...new Set([key, kebabCase(key)])],
    isShared: true,
    judge,
  };
}

export function tracesOfKeys(path: string, comparison: Comparison): Trace[] {
  const { old, current } = comparison;
  if (usageOf(path) !== 'code') return tracesOfSettings(path, comparison);
  if (!current.snapshot.has(path)) return [];
  const component = old.symbolsIn(path).find(({ kind }) => kind === 'component');
  const defined = new Set(old.symbolsIn(path).map(({ qualifiedName }) => qualifiedName));
  return [...lostKeysOf(path, comparison)].flatMap(([index, keys]) => {
    const holder = old.symbol({ path, index });
    if (!holder) return [];
    const fresh = [...new Set(keys)].filter((key) => !defined.has(`${holder.qualifiedName}.${key}`));
    if (component)
      return fresh.filter(isDistinctive).map((key) => traceOfProp(path, component.name, key, comparison));
    const users = new Set([path, ...old.edgesTo(holder).map((edge) => edge.path)]);
    return fresh.map(
      (key): Trace => ({
        label: `${holder.name}.${key}`,
        path,
        words: [`.${key}`, `['${key}']`, `["${key}"]`, `[:${key}]`].map((access) => holder.name + access),
        judge: (match) =>
          isInCode(comparison, match) && (users.has(match.path) || isDistinctive(holder.name))
            ? 'high'
            : undefined,
      }),
    );
  });
}
