import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import { SheafError } from '../../../worker/core/errors';
import { formatBytes, LIMITS } from '../../../worker/core/limits';
import { realPath } from '../../system/paths';
import { type EditableText, editableText } from '../../system/text';

/**
 * What was there but empty before Sheaf filled it, by its place in the file. Removing Sheaf takes away
 * whatever it leaves empty, except these, which get their text back.
 */
export type Blanks = Record<string, string>;

const WHOLE_FILE = 'file';

/** Where a write to `path` lands. Settings are often links into a folder of dotfiles, and must stay links. */
function resolveTarget(path: string): string {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return realPath(isLink && !existsSync(path) ? resolve(dirname(path), readlinkSync(path)) : path);
}

/** Someone else's text file, being changed in memory. Saving keeps its encoding, mode and links. */
export class Draft {
  readonly path: string;
  readonly target: string;
  readonly exists: boolean;
  readonly original: string;
  readonly newline: string;
  readonly blanks: Blanks;
  text: string;
  /** Set by whoever writes a token, so that only the owner can read the file. */
  holdsToken = false;
  readonly #stored: EditableText;

  constructor(path: string, blanks: Blanks = {}) {
    this.path = path;
    this.target = resolveTarget(path);
    this.blanks = { ...blanks };
    this.exists = existsSync(path);
    if (this.exists && statSync(path).size > LIMITS.hostSettingsBytes) {
      throw this.refusal(`is over the limit of ${formatBytes(LIMITS.hostSettingsBytes)}`);
    }
    const bytes = this.exists ? readFileSync(path) : Buffer.alloc(0);
    this.#stored = editableText(bytes);
    this.original = this.#stored.text;
    this.text = this.original;
    this.newline = /\r\n|\n|\r/.exec(this.text)?.[0] ?? '\n';
    if (this.exists && this.text.trim() === '') this.blanks[WHOLE_FILE] = this.text;
  }

  get isChanged(): boolean {
    return this.text !== this.original;
  }

  /** The error for a file that can't be changed safely. */
  refusal(fault: string, next = 'Correct it and try again.'): SheafError {
    return new SheafError('invalid', `${this.path} ${fault}, so it was left alone. ${next}`);
  }

  /** Replaces a stretch with `text`, whose line ends become the file's. */
  splice(start: number, end: number, text = ''): void {
    this.text = this.text.slice(0, start) + text.replaceAll('\n', this.newline) + this.text.slice(end);
  }

  /** Adds lines at the end, after a blank one. A file that lacked its last line end still does. */
  appendBlock(lines: string): void {
    const end = this.text.length;
    if (end === 0) this.splice(0, 0, `${lines}\n`);
    else this.splice(end, end, /[\r\n]$/.test(this.text) ? `\n${lines}\n` : `\n\n${lines}`);
  }

  /** Undoes `appendBlock` for the lines from `start` to `end`, which is before their last line end. */
  removeBlock(start: number, end: number): void {
    const lineEnd = /^(\r\n|\n|\r)?/.exec(this.text.slice(end))?.[0] ?? '';
    const gap = /(\r\n|\n|\r){0,2}$/.exec(this.text.slice(Math.max(0, start - 4), start))?.[0] ?? '';
    const ends = gap.match(/\r\n|\n|\r/g) ?? [];
    const followsBlank = ends.length === 2 || gap.length === start;
    const before = followsBlank ? ends.slice(lineEnd ? -1 : -2).join('') : '';
    this.splice(start - before.length, end + lineEnd.length);
  }

  save(): void {
    const isLeftEmpty = this.text.trim() === '';
    const text = isLeftEmpty ? this.blanks[WHOLE_FILE] : this.text;
    if (text === undefined) {
      rmSync(this.target, { force: true });
      return;
    }
    const bytes = this.#stored.bytesOf(text);
    if (!bytes || !this.#stored.isLossless) {
      throw this.refusal('is not UTF-8', 'Save it as UTF-8 and try again.');
    }
    const mode = this.exists ? statSync(this.target).mode & 0o777 : 0o644;
    if (!(mode & 0o200)) throw this.refusal('is read-only', 'Make it writable and try again.');
    mkdirSync(dirname(this.target), { recursive: true });
    const temporary = `${this.target}.sheaf-${process.pid}`;
    writeFileSync(temporary, bytes, { mode: 0o600 });
    chmodSync(temporary, this.holdsToken ? 0o600 : mode);
    renameSync(temporary, this.target);
  }
}
