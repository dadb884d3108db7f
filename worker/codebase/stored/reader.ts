import { structuredPatch } from 'diff';
import type { DiffQuery, FileDiff } from '../../core/diff';
import { messageOf, SheafError } from '../../core/errors';
import { formatBytes, LIMITS } from '../../core/limits';
import { leadingLines, ShownRanges, splitLines } from '../../core/lines';
import { refusalOf } from '../../core/served-paths';
import type { LineRange, SourceReply } from '../../core/source';
import { mentionsIn } from '../../core/word-terms';
import type { SourceReader } from '../../queries/source-reader';
import type { FactsStore } from '../facts-store';
import { findWordsInTree, searchTree, type Tree } from './search';
import { SearchPace } from './search-pace';
import type { SourceStore } from './store';

/** A review reads two commits. */
const MOST_HELD = 2;
const MOST_DIFF_CHARACTERS = 4_000_000;
/** A diff takes time by the square of this. A file that changed in more lines is left out, and the review says so. */
const MOST_CHANGED_LINES = 2000;

interface Keys {
  facts: Map<string, string>;
  texts: Map<string, string>;
  oversized: string[];
}

/** Reads stored commits as a link reads a working tree. */
export class StoredReaders {
  readonly #store: SourceStore;
  readonly #facts: FactsStore;
  readonly #shown = new ShownRanges();
  /** The least recently used first. */
  readonly #held = new Map<string, Keys>();

  constructor(store: SourceStore, facts: FactsStore) {
    this.#store = store;
    this.#facts = facts;
  }

  dropAll(): void {
    this.#held.clear();
  }

  of(hash: string, person: string): SourceReader {
    const shownKey = (path: string, session = ''): string =>
      JSON.stringify([person, session, path, this.#keysOf(hash).texts.get(path)]);
    const excerpt = (range: LineRange, session?: string): SourceReply => {
      try {
        const all = this.#readLines(hash, range.path);
        const end = Math.min(range.end, all.length);
        const seen = this.#shown.covers(shownKey(range.path, session), { ...range, end });
        return { lines: structuredClone(leadingLines(all.slice(range.start - 1, end))), end, seen };
      } catch (error) {
        return { refused: messageOf(error) };
      }
    };
    const reader: SourceReader = {
      read: async ({ path }) => this.#readLines(hash, path).join('\n'),
      excerpts: async ({ ranges, session }) => ranges.map((range) => excerpt(range, session)),
      mentions: async ({ paths, terms }) => {
        const tree = this.#treeOf(hash);
        return paths.map((path) => mentionsIn(splitLines(tree.text(path) ?? ''), terms));
      },
      searchText: async (query) => {
        const { isPartial, ...found } = await searchTree(this.#treeOf(hash), query);
        reader.isPartial ||= isPartial;
        return found;
      },
      findWords: (query) => findWordsInTree(this.#treeOf(query.commit ?? hash), query),
      markShown: async ({ ranges, session }) => {
        for (const range of ranges) this.#shown.add(shownKey(range.path, session), range);
        return null;
      },
      diff: (query) => this.#compare({ ...query, to: query.to ?? hash }),
    };
    return reader;
  }

  #keysOf(hash: string): Keys {
    const { commits } = this.#store;
    const keys = this.#held.get(hash) ?? {
      facts: commits.files(hash, 'facts'),
      texts: commits.files(hash, 'text'),
      oversized: commits.oversized(hash),
    };
    this.#held.delete(hash);
    this.#held.set(hash, keys);
    for (const oldest of this.#held.keys()) if (this.#held.size > MOST_HELD) this.#held.delete(oldest);
    return keys;
  }

  #treeOf(hash: string): Tree {
    const { facts, texts, oversized } = this.#keysOf(hash);
    return {
      candidates: (trigrams) => {
        const matching = trigrams === undefined ? undefined : this.#store.texts.matching(trigrams);
        const paths: string[] = [];
        for (const [path, key] of texts) if (matching?.has(key) ?? true) paths.push(path);
        return paths.sort();
      },
      text: (path) => this.#store.texts.get(texts.get(path) ?? ''),
      oversized: () => oversized,
      skipped: (paths) => {
        const reasons = new Map(this.#facts.holdings(paths.flatMap((path) => facts.get(path) ?? [])).skipped);
        return new Map(paths.map((path) => [path, reasons.get(facts.get(path) ?? '') ?? '']));
      },
    };
  }

  #readLines(hash: string, path: string): string[] {
    const refusal = refusalOf(path);
    const text = refusal ? undefined : this.#treeOf(hash).text(path);
    if (text !== undefined) return splitLines(text);
    const reason = this.#keysOf(hash).facts.has(path)
      ? `${path} is not stored: it is binary, over ${formatBytes(LIMITS.storedFileBytes)}, or holds a private key. Open it in a checkout.`
      : `${path} is not in commit ${hash.slice(0, 7)}. Find the file with search.`;
    throw new SheafError('invalid', refusal ?? reason);
  }

  async #compare({ from, to, paths }: Required<DiffQuery>): Promise<FileDiff[]> {
    const sides = [from, to].map((hash) => ({ tree: this.#treeOf(hash), files: this.#keysOf(hash).facts }));
    const pace = new SearchPace();
    const diffs: FileDiff[] = [];
    let room = MOST_DIFF_CHARACTERS;
    for (const path of paths) {
      const [before, after] = sides.map(({ tree, files }) => (files.has(path) ? tree.text(path) : ''));
      if (before === undefined || after === undefined) continue;
      const options = { context: 3, maxEditLength: MOST_CHANGED_LINES };
      const patch = structuredPatch(path, path, before, after, undefined, undefined, options);
      if (pace.spend((before.length + after.length) * 100)) await pace.pause();
      if (!patch) continue;
      const hunks = patch.hunks.map(({ oldStart, oldLines, newStart, newLines, lines }) => ({
        // Git numbers an empty side by the line before it.
        oldStart: oldLines === 0 ? oldStart - 1 : oldStart,
        newStart: newLines === 0 ? newStart - 1 : newStart,
        lines: structuredClone(lines.filter((line) => !line.startsWith('\\'))),
      }));
      diffs.push({ path, hunks });
      room -= JSON.stringify(hunks).length;
      if (room <= 0) break;
    }
    return diffs;
  }
}
