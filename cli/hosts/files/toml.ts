import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import type { Draft } from './draft';
import { isRecord, type KeyPath, nested, type Settings, valueAt } from './settings';

/** A table's header and keys, without the comments and blank lines that follow its last key. */
interface Section {
  header: unknown;
  start: number;
  end: number;
}

function parseToml(text: string): Record<string, unknown> {
  return structuredClone(parse(text, { integersAsBigInt: 'asNeeded' }));
}

function tryToml(text: string): Record<string, unknown> | undefined {
  try {
    return parseToml(text);
  } catch {
    return undefined;
  }
}

/** The first section is what comes before any header. */
function sectionsOf(text: string): Section[] {
  let section: Section = { header: undefined, start: 0, end: 0 };
  const sections = [section];
  for (const { 0: line, index } of text.matchAll(/^.+$/gm)) {
    const header = /^\s*\[/.test(line) ? tryToml(line) : undefined;
    // Inside a multi-line string or array, such a line has an unfinished value before it.
    if (header && tryToml(text.slice(section.start, index))) {
      section = { header, start: index, end: index };
      sections.push(section);
    }
    if (!/^\s*(#|$)/.test(line)) section.end = index + line.length;
  }
  return sections;
}

/** TOML. It sets tables at any depth, and plain values at the top. */
export class TomlSettings implements Settings {
  readonly #draft: Draft;

  constructor(draft: Draft) {
    this.#draft = draft;
  }

  get(path: KeyPath): unknown {
    try {
      return valueAt(parseToml(this.#draft.text), path);
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      throw this.#draft.refusal(`is not valid TOML at line ${error.line}`);
    }
  }

  set(path: KeyPath, value: unknown): void {
    if (isDeepStrictEqual(this.get(path), value)) return;
    this.remove(path);
    const lines = stringify(nested(path, value)).trim();
    if (isRecord(value)) {
      this.#draft.appendBlock(lines);
    } else {
      // A plain key must come before every table, and after an editor's `#:schema` line.
      const at = /^(#:.*\r?\n)*/.exec(this.#draft.text)?.[0].length ?? 0;
      this.#draft.splice(at, at, `${lines}\n`);
    }
    this.#expect(path, value);
  }

  remove(path: KeyPath): void {
    if (this.get(path) === undefined) return;
    const { text } = this.#draft;
    const [top, ...tables] = sectionsOf(text);
    for (const { header, start, end } of tables.reverse()) {
      if (valueAt(header, path) !== undefined) this.#draft.removeBlock(start, end);
    }
    const lines = [...text.slice(0, top?.end).matchAll(/^.+$/gm)];
    const line = lines.find(([words]) => path.length === 1 && valueAt(tryToml(words), path) !== undefined);
    if (line) this.#draft.splice(line.index, line.index + line[0].length + this.#draft.newline.length);
    this.#expect(path, undefined);
  }

  /** TOML has other spellings for a table, such as inline, and those are not edited. */
  #expect(path: KeyPath, value: unknown): void {
    const result = tryToml(this.#draft.text);
    if (result && isDeepStrictEqual(valueAt(result, path), value)) return;
    const next = `Give each entry of ${path[0]} a [${path[0]}.NAME] table of its own, and try again.`;
    throw this.#draft.refusal(`has ${path[0]} in an inline form`, next);
  }
}
