import { isDeepStrictEqual } from 'node:util';
import { getNodeValue, type Node, type ParseError, parseTree, stripComments } from 'jsonc-parser';
import type { Draft } from './draft';
import { type KeyPath, nested, type Settings } from './settings';

// jsonc-parser's own `modify` reformats the lines beside an edit, and drops comments when it removes.

function endOf(node: Node): number {
  return node.offset + node.length;
}

/** Of two equal keys the last counts, as in JSON.parse. */
function childOf(node: Node | undefined, key: string | number): Node | undefined {
  if (typeof key === 'number') return node?.type === 'array' ? node.children?.[key] : undefined;
  if (node?.type !== 'object') return undefined;
  return node.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
}

/** JSON, with the comments and trailing commas that editors allow. */
export class JsonSettings implements Settings {
  readonly #draft: Draft;

  constructor(draft: Draft) {
    this.#draft = draft;
  }

  get(path: KeyPath): unknown {
    const node = this.#nodeAt(path);
    return node && structuredClone(getNodeValue(node));
  }

  /** An index one past the end appends to its array. */
  set(path: KeyPath, value: unknown): void {
    if (isDeepStrictEqual(this.get(path), value)) return;
    if (!this.#nodeAt([])) {
      this.#draft.appendBlock(this.#format(nested(path, value), ''));
      return;
    }
    let depth = path.length;
    while (!this.#nodeAt(path.slice(0, depth))) depth -= 1;
    const node = this.#nodeAt(path.slice(0, depth)) as Node;
    const [key, ...rest] = path.slice(depth);
    if (key === undefined) {
      this.#draft.splice(node.offset, endOf(node), this.#format(value, this.#indentAt(node.offset)));
      return;
    }
    const wanted = typeof key === 'number' ? 'array' : 'object';
    if (node.type !== wanted) {
      throw this.#draft.refusal(`has no ${wanted} at ${path.slice(0, depth).join('.') || 'its top'}`);
    }
    if (node.children?.length === 0) {
      this.#draft.blanks[JSON.stringify(path.slice(0, depth))] = this.#textOf(node);
    }
    this.#addMember(node, key, nested(rest, value));
  }

  remove(path: KeyPath): void {
    const node = this.#nodeAt(path);
    if (!node) return;
    if (path.length === 0) {
      this.#draft.removeBlock(node.offset, endOf(node));
      return;
    }
    this.#removeMember(node.parent?.type === 'property' ? node.parent : node);
    const above = path.slice(0, -1);
    const container = this.#nodeAt(above) as Node;
    if (this.#textOf(container).slice(1, -1).trim() !== '') return;
    const blank = this.#draft.blanks[JSON.stringify(above)];
    if (blank === undefined) this.remove(above);
    else this.#draft.splice(container.offset, endOf(container), blank.replaceAll(this.#draft.newline, '\n'));
  }

  #nodeAt(path: KeyPath): Node | undefined {
    const { text } = this.#draft;
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [error] = errors;
    if (error) {
      const line = text.slice(0, error.offset).split(/\r\n|\n|\r/).length;
      throw this.#draft.refusal(`is not valid JSON at line ${line}`);
    }
    return path.reduce(childOf, root);
  }

  #textOf(node: Node): string {
    return this.#draft.text.slice(node.offset, endOf(node));
  }

  #indentAt(offset: number): string {
    const { text } = this.#draft;
    const lineStart = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
    return /^[ \t]*/.exec(text.slice(lineStart, offset))?.[0] ?? '';
  }

  get #step(): string {
    return /^([ \t]+)"/m.exec(this.#draft.text)?.[1] ?? '  ';
  }

  #format(value: unknown, indent: string): string {
    return JSON.stringify(value, null, this.#step).replaceAll('\n', `\n${indent}`);
  }

  /** The offset of the comma after a member, if it has one. */
  #commaAfter(member: Node): number | undefined {
    const after = this.#draft.text.slice(endOf(member), endOf(member.parent as Node));
    const gap = /^\s*,/.exec(stripComments(after, ' '))?.[0];
    return gap === undefined ? undefined : endOf(member) + gap.length - 1;
  }

  /** Goes last, after any comment. Codex knows an approved hook by its index, so no other may move. */
  #addMember(container: Node, key: string | number, value: unknown): void {
    const last = container.children?.at(-1);
    const body = this.#textOf(container).slice(0, -1);
    const at = container.offset + body.trimEnd().length;
    const label = typeof key === 'number' ? '' : `${JSON.stringify(key)}: `;
    const trailing = last && this.#commaAfter(last) !== undefined ? ',' : '';
    const isOneLine = !/[\r\n]/.test(body);
    if (isOneLine && body.trim().length > 1) {
      this.#draft.splice(at, at, ` ${label}${JSON.stringify(value)}${trailing}`);
    } else {
      const outer = this.#indentAt(container.offset);
      const indent = last ? this.#indentAt(last.offset) : outer + this.#step;
      const closing = isOneLine ? `\n${outer}` : '';
      this.#draft.splice(at, at, `\n${indent}${label}${this.#format(value, indent)}${trailing}${closing}`);
    }
    if (last && !trailing) this.#draft.splice(endOf(last), endOf(last), ',');
  }

  #removeMember(member: Node): void {
    const siblings = member.parent?.children ?? [];
    const previous = siblings[siblings.indexOf(member) - 1];
    const ownComma = this.#commaAfter(member);
    const commaBefore = previous && this.#commaAfter(previous);
    if (ownComma !== undefined) this.#draft.splice(ownComma, ownComma + 1);

    const { text } = this.#draft;
    const before = text.slice(0, member.offset).trimEnd();
    // What follows on our last line must not be pulled up into a comment on the line before.
    const wouldJoinComment =
      /^[ \t]*\S/.test(text.slice(endOf(member))) && stripComments(`${before}x`, ' ').endsWith(' ');
    this.#draft.splice(wouldJoinComment ? member.offset : before.length, endOf(member));
    if (ownComma === undefined && commaBefore !== undefined) this.#draft.splice(commaBefore, commaBefore + 1);
  }
}
