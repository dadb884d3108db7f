import { roleOf } from './file-roles';
import { fileNameOf } from './nearness';

/** A search of the source files for whole words, in their own case. */
export interface WordQuery {
  words: string[];
  /** Suffixes, as `suffixOf` gives them, whose files are searched only if they could not be parsed. */
  except: string[];
  glob?: string;
  /** Searches this commit in place of the working tree. */
  commit?: string;
  withComments?: boolean;
}

export interface WordMatch {
  path: string;
  line: number;
  word: string;
  /** The line, or the part of a long one around the word. */
  text: string;
  isComment?: boolean;
}

export interface WordMatches {
  /** The best files come first. Lines that are only a comment are left out, unless asked for. */
  matches: WordMatch[];
  /** Whether there are more than these. */
  isCut: boolean;
}

const SETTINGS = /\.(json[c5]?|ya?ml|toml|xml|ini|cfg|conf|properties|plist)$/i;
const INERT =
  /\.(css|s[ac]ss|less|styl|svg|[ct]sv|jsonl|ndjson|pot?|xliff?|resx|strings|arb|ignore|log|patch|diff|sum|mod|pem|crt|tex|bib|rdoc|pod|org|\d|png|jpe?g|gif|webp|avif|ico|bmp|pdf|woff2?|[ot]tf|eot|mp[34]|wav|ogg|webm|zip|t?gz|bz2|xz|tar|jar|wasm|bin|dat|db|sqlite3?|exe|dll|so|dylib|webmanifest)$/i;
/** Dot files with no other suffix, and files such as AUTHORS or LICENSE-MIT. */
const HOUSEKEEPING = /^\.[^.]*$|^[A-Z_-]+$/;
const TRANSLATIONS = /(^|\/)(locales?|lang|i18n|l10n|translations)\//i;

/** `.vue`, or the whole name of a file that has no suffix. */
export function suffixOf(path: string): string {
  const name = fileNameOf(path);
  const dot = name.lastIndexOf('.');
  return dot < 0 ? name : name.slice(dot).toLowerCase();
}

/**
 * How a file may use a name. A suffix that is not known counts as `code`, so that a new language or kind of
 * template is searched. Prose, assets, translations and what is generated or vendored use none.
 */
export function usageOf(path: string): 'code' | 'settings' | undefined {
  if (INERT.test(path) || HOUSEKEEPING.test(fileNameOf(path))) return undefined;
  const role = roleOf(path);
  if (role === 'generated' || role === 'vendored') return undefined;
  if (/\.mdx$|(^|\/)CMakeLists\.txt$/.test(path)) return 'code';
  if (
    roleOf(fileNameOf(path)) === 'docs' ||
    /\.(md|txt)$|^docs?\/.*\.html$|(^|\/)docs?\/.*\.html-\w+$/.test(path)
  )
    return undefined;
  if (!SETTINGS.test(path)) return 'code';
  return TRANSLATIONS.test(path) ? undefined : 'settings';
}

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

/** Finds each of `words` where it is no part of a longer name, such as `subtotal` or `total-row`. */
export function wholeWords(words: string[]): RegExp {
  const options = words.toSorted((left, right) => right.length - left.length).map(escapeRegex);
  return new RegExp(
    String.raw`(?<![\p{L}\p{N}_]|\p{L}-)(?:${options.join('|')})(?![\p{L}\p{N}_]|-\p{L})`,
    'gu',
  );
}
