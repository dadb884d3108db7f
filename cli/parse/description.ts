import type { Definition } from '../../worker/core/facts';
import { redact } from '../../worker/core/redact';
import type { SourceText, SyntaxNode } from './syntax';

const LONGEST_SIGNATURE = 200;
const LONGEST_DOC = 160;
const LONGEST_NAME = 200;
const STRING_TYPE = /string|char|heredoc|regex|sigil/;
const COMMENT_MARKS =
  /^\s*(?:\/\*+!?|\/\/[/!]?|#+|--+(?:\[\[)?|\*+(?!\/))?\s*(?:<summary>)?|(?:<\/summary>)?\s*(?:\*+\/)?\s*$/g;

/** The nodes that make up a definition. */
export interface Anatomy {
  name: SyntaxNode;
  /** The name to record, where it is not the text of `name`. */
  title?: string;
  /** The node with its decorators and modifiers. */
  range: SyntaxNode;
  /** Where the range starts, if at a sibling such as an attribute. */
  first?: SyntaxNode;
  /** The signature runs from the name to here. Without it, the signature is the name. */
  body?: SyntaxNode | number;
  /** A doc string, in place of the comment above. */
  doc?: string;
}

const EMPTY_HASH = 0x811c9dc5;

/** FNV-1a, blind to the kind of line ending. */
function extendHash(earlier: number, text: string, start: number, end: number): number {
  let hash = earlier | 0;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code !== 13) hash = Math.imul(hash ^ code, 0x01000193);
  }
  return hash;
}

function hashOf(text: string, start: number, end: number): string {
  return (extendHash(EMPTY_HASH, text, start, end) >>> 0).toString(36);
}

const WORD_CHARACTER = /[\p{L}\p{N}_$]/u;

/** A hash of a definition without its own name, wherever that stands as a word. */
function shapeOf(text: string, name: string): string {
  let hash = EMPTY_HASH;
  let from = 0;
  for (let at = name ? text.indexOf(name) : -1; at >= 0; at = text.indexOf(name, from)) {
    const after = at + name.length;
    const neighbours =
      (at > from ? text.charAt(at - 1) : '') + (text.startsWith(name, after) ? '' : text.charAt(after));
    hash = extendHash(hash, text, from, WORD_CHARACTER.test(neighbours) ? after : at);
    from = after;
  }
  return (extendHash(hash, text, from, text.length) >>> 0).toString(36);
}

/** Where the comments directly above `offset` start. One that trails other code is not among them. */
function commentStart({ text, comments }: SourceText, offset: number): number {
  let start = offset;
  for (;;) {
    let end = start;
    let breaks = 0;
    while (end > 0 && text.charCodeAt(end - 1) <= 32) if (text[--end] === '\n') breaks++;
    const above = breaks <= 1 ? comments.get(end) : undefined;
    if (above === undefined || text.slice(text.lastIndexOf('\n', above) + 1, above).trim() !== '')
      return start;
    start = above;
  }
}

function firstLine(comment: string): string | undefined {
  // Redaction comes first, since a secret may span lines.
  for (const line of redact(comment.slice(0, 2000)).split('\n', 6)) {
    const words = line.slice(0, 2 * LONGEST_DOC).replace(COMMENT_MARKS, '');
    if (/[\p{L}\d]/u.test(words)) return words.slice(0, LONGEST_DOC);
  }
  return undefined;
}

/** The text between two offsets without comments, and with an ellipsis for each string. */
function withoutLiterals(range: SyntaxNode, start: number, end: number): string {
  const { text, comments } = range.source;
  const plain = text.slice(start, end);
  if (!/["'`/#~]|--/.test(plain)) return plain;
  const cuts: [start: number, end: number, replacement: string][] = [];
  const pending = [range];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.end <= start || node.start >= end) continue;
    const isString = node.start > start && STRING_TYPE.test(node.type) && /["'`/~]/.test(node.text);
    if (isString) cuts.push([node.start, node.end, '…']);
    else for (const child of node.children) pending.push(child);
  }
  for (let at = start; at <= end; at++) if (comments.has(at)) cuts.push([comments.get(at) ?? at, at, '']);
  let kept = '';
  let from = start;
  for (const [cutStart, cutEnd, replacement] of cuts.sort((left, right) => left[0] - right[0])) {
    if (cutStart < from) continue;
    kept += text.slice(from, cutStart) + replacement;
    from = cutEnd;
  }
  return kept + text.slice(from, end);
}

function signatureOf(range: SyntaxNode, start: number, end: number): string {
  const head = withoutLiterals(range, start, Math.min(end, start + 10 * LONGEST_SIGNATURE))
    .replace(/\s+/g, ' ')
    .replace(/(= ?)-?\d[\w.]*/g, '$1…')
    .replace(/ ?(?:=>|[=:;{])? ?$/, '');
  return redact(head).slice(0, LONGEST_SIGNATURE);
}

/** The parts of a definition that a reader sees. They leave the machine, so they hold no literal. */
export function describe({
  name,
  title,
  range,
  first = range,
  body,
  doc,
}: Anatomy): Pick<Definition, 'name' | 'line' | 'start' | 'end' | 'signature' | 'doc' | 'hash' | 'shape'> {
  const { source } = range;
  const start = commentStart(source, first.start);
  const shown = (title === undefined ? name.text : redact(title)).slice(0, LONGEST_NAME);
  const bodyStart = typeof body === 'object' ? body.start : body;
  const comment = doc ?? source.text.slice(start, first.start);
  return {
    name: shown,
    line: name.line,
    start: source.lineAt(start),
    end: range.endLine,
    signature: bodyStart === undefined ? shown : signatureOf(range, name.start, bodyStart),
    doc: comment ? firstLine(comment) : undefined,
    hash: hashOf(source.text, first.start, range.end),
    shape: shapeOf(source.text.slice(first.start, range.end), shown),
  };
}
